// Uses the machine in one way, and prints "ok" if it lives: behave ACTION [NUMBER [NUMBER]]
// Every action is bounded, in case the sandbox does not stop it.

#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ON(name) if (!strcmp(action, name))
#define MIB (1L << 20)
#define LONG_TIME 100

static void must(int holds) {
    if (!holds) exit(1);
}

static void spin(long milliseconds) {
    clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
    while (clock() < end)
        for (volatile int step = 0; step < 20000; step++) continue;
}

static void touch(long mebibytes, int sharing) {
    char* pages = mmap(0, mebibytes * MIB, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    must(pages != MAP_FAILED);
    for (long at = 0; at < mebibytes * MIB; at += 4096) pages[at] = 1;
}

// True in each of the children.
static int in_children(long count) {
    while (count--) {
        int child = fork();
        must(child >= 0);
        if (child == 0) return 1;
    }
    return 0;
}

static void rest(void) {
    sleep(LONG_TIME);
    exit(0);
}

static void* nap(void* unused) {
    sleep(LONG_TIME);
    return unused;
}

// Stays a while even after a refusal, for not every level can count threads that are gone.
static void hold_threads(long count, long milliseconds) {
    pthread_t thread;
    while (count > 0 && pthread_create(&thread, NULL, nap, NULL) == 0) count--;
    usleep(milliseconds * 1000);
    must(count == 0);
}

static void fill(int descriptor, long kibibytes) {
    char line[1024];
    memset(line, 'x', sizeof line);
    line[sizeof line - 1] = '\n';
    while (kibibytes--) must(write(descriptor, line, sizeof line) == sizeof line);
}

static void fill_files(long count, long kibibytes) {
    while (count--) {
        char name[] = "XXXXXX";
        int file = mkstemp(name);
        must(file >= 0);
        fill(file, kibibytes);
        close(file);
    }
}

static long recurse(long depth) {
    volatile char frame[100] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

// Returns once a grandchild, which holds the output open, has left this session or tried to.
static void leave_daemon(void) {
    int ready[2];
    char byte;
    must(pipe(ready) == 0);
    if (in_children(1)) {
        setsid();
        if (!in_children(1)) exit(0);
        must(write(ready[1], "x", 1) == 1);
        rest();
    }
    must(read(ready[0], &byte, 1) == 1);
}

static void finish(int signal) {
    (void)signal;
    _exit(write(1, "ok\n", 3) != 3);
}

// Works and naps in turns until SIGUSR1. The new name tells the test that it may be sent.
static void await_signal(const char* name, long work, long pause) {
    signal(SIGUSR1, finish);
    prctl(PR_SET_NAME, name);
    for (time_t end = time(NULL) + LONG_TIME; time(NULL) < end; usleep(pause * 1000)) spin(work);
}

// Ends as a shell does when its command has ended.
static void await_signal_in_child(long work, long pause) {
    int status;
    if (in_children(1)) await_signal("waiter", work, pause);
    must(wait(&status) > 0);
    exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

static int ask(const char* prompt) {
    int answer;
    usleep(30000);
    // Nothing may be typed before it is asked for.
    must(poll(&(struct pollfd){0, POLLIN, 0}, 1, 0) == 0);
    printf("%s", prompt);
    must(scanf("%d", &answer) == 1);
    return answer;
}

static void act(const char* action, long first, long second) {
    ON("spin") spin(first);
    ON("sleep") rest();
    ON("spin-then-sleep") {
        in_children(first);
        spin(second);
        rest();
    }
    ON("spin-in-turns") {
        // Nobody waits for these children, so the kernel adds their time to no account.
        signal(SIGCHLD, SIG_IGN);
        while (first--) {
            if (in_children(1)) spin(second), exit(0);
            wait(NULL);
        }
    }
    ON("touch") touch(first, MAP_PRIVATE);
    ON("touch-shared") touch(first, MAP_SHARED);
    ON("touch-in-children") {
        if (in_children(first)) touch(second, MAP_PRIVATE);
        rest();
    }
    ON("touch-then-fork") {
        touch(second, MAP_PRIVATE);
        if (in_children(first)) rest();
        usleep(200000);
    }
    ON("reserve") must(mmap(0, first * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    ON("print") fill(first, second);
    ON("threads") hold_threads(first, second);
    ON("children") {
        if (in_children(first)) rest();
        usleep(second * 1000);
    }
    ON("files") fill_files(first, second);
    ON("files-then-sleep") fill_files(first, second), rest();
    ON("recurse") must(recurse(first) == first);
    ON("signal") raise(first);
    ON("null") *(volatile int*)first = 0;
    ON("exit") exit(first);
    ON("descriptors") for (int number = 3; number < 256; number++) must(fcntl(number, F_GETFD) < 0);
    ON("daemon") leave_daemon();
    ON("daemon-then-wait") leave_daemon(), await_signal("waiter", 0, 1000);
    ON("child-then-wait") in_children(1) ? rest() : await_signal("waiter", 0, 1000);
    ON("wait") await_signal("waiter", first, second);
    ON("wait-in-child") await_signal_in_child(first, second);
    ON("hog") await_signal("hog", 1000, 0);
    ON("pause") pause();
    ON("read-for-ever") for (char line[99]; fgets(line, sizeof line, stdin) || 1; clearerr(stdin)) continue;
    ON("ask") {
        int size = ask("Size: ");
        printf("got %d and %d\n", size, ask("Empty cells: "));
    }
}

int main(int count, char** words) {
    if (!strcmp(words[1], "sh")) execl("/bin/sh", "sh", "-c", words[2], NULL);
    act(words[1], count > 2 ? atol(words[2]) : 0, count > 3 ? atol(words[3]) : 0);
    puts("ok");
}
