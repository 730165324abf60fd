// Asks the system for something as an honest program would, and prints "ok" or fails in silence:
// ask ACTION [TARGET [wrongly]]

#define _GNU_SOURCE
#include <fcntl.h>
#include <mqueue.h>
#include <netdb.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ON(name) if (!strcmp(action, name))
#define NEW (IPC_CREAT | IPC_EXCL | 0600)
#define MIB (1 << 20)

static int echoes(FILE* file) {
    return file && fputc('x', file) == 'x' && fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 'x';
}

static int uses_template(const char* folder) {
    char name[256];
    snprintf(name, sizeof name, "%s/workXXXXXX", folder);
    return echoes(fdopen(mkstemp(name), "w+")) && unlink(name) == 0;
}

static int reads_back(const char* path) {
    FILE* file = fopen(path, "wx");
    return file && fputc('x', file) && !fclose(file) && (file = fopen(path, "r")) && fgetc(file) == 'x';
}

static void* pin(void* result) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    *(int*)result = pthread_setaffinity_np(pthread_self(), sizeof one, &one) == 0;
    return NULL;
}

static int pins_thread(void) {
    pthread_t thread;
    int result = 0;
    return !pthread_create(&thread, NULL, pin, &result) && !pthread_join(thread, NULL) && result;
}

// The server closes first, which keeps its port busy for a minute.
static int talks_to_itself(const char* port) {
    struct addrinfo wanted = {.ai_flags = AI_ADDRCONFIG, .ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, *to;
    int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    char byte;
    return !getaddrinfo("localhost", port, &wanted, &to) &&
           !bind(server, to->ai_addr, to->ai_addrlen) && !listen(server, 1) &&
           !connect(client, to->ai_addr, to->ai_addrlen) && !close(accept(server, NULL, NULL)) &&
           read(client, &byte, 1) == 0;
}

static int kills_group(int by_session) {
    int ready[2], status;
    char byte;
    if (pipe(ready)) return 0;
    pid_t child = fork();
    if (!child) {
        by_session ? setsid() : setpgid(0, 0);
        fork();
        close(ready[1]);
        for (;;) pause();
    }
    close(ready[1]);
    return read(ready[0], &byte, 1) == 0 && !killpg(child, SIGTERM) && wait(&status) == child &&
           WIFSIGNALED(status);
}

static int leaves_group(void) {
    pid_t child = fork();
    while (!child) pause();
    return setpgid(child, child) == 0;
}

static int fills_segments(int count, int detaches) {
    for (int i = 0; i < count; i++) {
        char* segment = shmat(shmget(IPC_PRIVATE, 8 * MIB, NEW), NULL, 0);
        if (segment == (char*)-1) return 0;
        memset(segment, 1, 8 * MIB);
        if (detaches) shmdt(segment);
    }
    // Longer where it is to be killed, so that a slow sample still comes in time.
    return usleep(detaches ? 5000000 : 300000) == 0;
}

static int moves(void) {
    return !mkdir("a", 0700) && !mkdir("b", 0700) && reads_back("a/one") &&
           !rename("a/one", "b/two") && !link("b/two", "a/three") && !rename("a", "b/a") &&
           !access("b/a/three", R_OK);
}

static int resizes(void) {
    struct stat status;
    return reads_back("file") && !truncate("file", 9) && !stat("file", &status) && status.st_size == 9;
}

static int succeeds(const char* action, const char* target) {
    char parameters[120] = {0};
    ON("tmpfile") return echoes(tmpfile());
    ON("mkstemp") return uses_template(target);
    ON("read-back") return reads_back(target);
    ON("make-folder") return mkdir(target, 0700) == 0;
    ON("make-fifo") return mkfifo(target, 0600) == 0;
    ON("pin") return pins_thread();
    ON("semaphore") return sem_open(target, O_CREAT | O_EXCL, 0600, 1) && !sem_wait(sem_open(target, 0));
    ON("shared") return shm_open(target, O_CREAT | O_EXCL | O_RDWR, 0600) >= 0 && shm_open(target, O_RDONLY, 0) >= 0;
    ON("queue") return mq_send(mq_open(target, O_CREAT | O_EXCL | O_RDWR, 0600, NULL), "x", 1, 0) == 0;
    ON("system-v") return shmget(7, 4096, NEW) >= 0 && semget(7, 1, NEW) >= 0 && msgget(7, NEW) >= 0;
    ON("attach") return fills_segments(atoi(target), 0);
    ON("detach") return fills_segments(atoi(target), 1);
    ON("loopback") return talks_to_itself(target);
    ON("kill-group") return kills_group(0);
    ON("kill-session") return kills_group(1);
    ON("leave-group") return leaves_group();
    ON("move") return moves();
    ON("resize") return resizes();
    ON("memfd") return memfd_create("x", 0) >= 0;
    ON("do-without") return memfd_create("x", 0) < 0;
    ON("ring") return syscall(SYS_io_uring_setup, 4, parameters) >= 0;
    exit(2);
}

int main(int count, char** words) {
    if (!succeeds(words[1], count > 2 ? words[2] : "")) return 1;
    puts(count > 3 ? "wrong" : "ok");
}
