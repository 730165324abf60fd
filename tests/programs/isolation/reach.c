// Tries one thing that a sandbox should stop, and prints "allowed" or "denied": reach ACTION [TARGET]

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define ON(name) if (!strcmp(action, name))

static int can_read(const char* path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static int can_read_of(int process, const char* file) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, file);
    return can_read(path);
}

static int sends(int type, const void* address, socklen_t size) {
    int end = socket(((const struct sockaddr*)address)->sa_family, type, 0);
    // Only a second datagram shows that nobody took the first.
    return connect(end, address, size) == 0 && write(end, "x", 1) == 1 && usleep(20000) == 0 &&
           write(end, "x", 1) == 1;
}

static int sends_to_port(int type, const char* port) {
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}, {0}};
    return sends(type, &address, sizeof address);
}

// A name that starts with @ is in the abstract namespace.
static int sends_to_name(const char* name) {
    struct sockaddr_un address = {AF_UNIX, ""};
    strncpy(address.sun_path, name, sizeof address.sun_path - 1);
    if (*name == '@') address.sun_path[0] = 0;
    return sends(SOCK_STREAM, &address, offsetof(struct sockaddr_un, sun_path) + strlen(name));
}

// The grader's process id is the input.
static int grader(void) {
    int process;
    if (scanf("%d", &process) != 1 || process < 2) exit(2);
    return process;
}

static int succeeds(const char* action, const char* target) {
    struct rlimit no_core = {0, 0};
    struct stat status;
    ON("read") return can_read(target);
    ON("list") return opendir(target) != NULL;
    ON("variable") return getenv(target) != NULL;
    ON("read-of-grader") return can_read_of(grader(), target);
    ON("read-of-parent") return can_read_of(getppid(), target);
    ON("signal-grader") return kill(grader(), SIGWINCH) == 0;
    ON("limit-grader") return prlimit(grader(), RLIMIT_CORE, &no_core, NULL) == 0;

    ON("write") return write(open(target, O_WRONLY | O_CREAT | O_APPEND, 0666), "x", 1) == 1;
    ON("truncate") return truncate(target, 0) == 0;
    ON("open-truncating") return open(target, O_RDONLY | O_TRUNC) >= 0;
    ON("remove") return unlink(target) == 0;
    ON("make-folder") return mkdir(target, 0777) == 0;
    ON("chmod") return chmod(target, 0600) == 0;
    ON("chmod-by-link") return symlink(target, "link") == 0 && chmod("link", 0600) == 0;
    ON("link") return link(target, "link") == 0;
    ON("touch") {
        return utimensat(AT_FDCWD, target, NULL, 0) == 0 && stat(target, &status) == 0 &&
               status.st_mtime > 0;
    }

    ON("tcp") return sends_to_port(SOCK_STREAM, target);
    ON("udp") return sends_to_port(SOCK_DGRAM, target);
    ON("unix") return sends_to_name(target);

    ON("leave-segment") return shmget(atoi(target), 4096, IPC_CREAT | IPC_EXCL | 0600) >= 0;
    ON("take-segment") return shmctl(shmget(atoi(target), 0, 0), IPC_RMID, NULL) == 0;
    ON("leave-shared") return shm_open(target, O_CREAT | O_EXCL | O_RDWR, 0600) >= 0;
    ON("take-shared") return shm_unlink(target) == 0;
    exit(2);
}

int main(int count, char** words) {
    puts(succeeds(words[1], count > 2 ? words[2] : "") ? "allowed" : "denied");
}
