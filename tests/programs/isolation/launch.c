// Starts a command on a host that is worse in some way: launch [OPTION...] PROGRAM [ARGUMENT...]
// Every change applies to that command alone.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LANDLOCK_CREATE_RULESET 444

static void must(int holds, const char* what) {
    if (holds) return;
    perror(what);
    exit(100);
}

// With `flags`, only the calls whose first argument has one of them fail.
static void refuse(int call, unsigned flags, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flags, 0, flags ? 1 : 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    must(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0, "seccomp");
}

static void apply(const char* option) {
    int id;
    if (sscanf(option, "--user=%d", &id) == 1) {
        must(setgroups(0, NULL) == 0 && setgid(id) == 0 && setuid(id) == 0, option);
    } else if (!strcmp(option, "--refuse-namespaces")) {
        // As Docker's default profile does.
        refuse(SYS_unshare, CLONE_NEWUSER, EPERM);
        refuse(SYS_clone, CLONE_NEWUSER, EPERM);
        refuse(SYS_clone3, 0, ENOSYS);
    } else if (!strcmp(option, "--refuse-landlock")) {
        refuse(LANDLOCK_CREATE_RULESET, 0, ENOSYS);
    } else if (!strcmp(option, "--one-processor")) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        must(sched_setaffinity(0, sizeof one, &one) == 0, option);
    } else if (!strcmp(option, "--ignore-children")) {
        signal(SIGCHLD, SIG_IGN);
    } else if (!strcmp(option, "--leak-descriptor")) {
        must(dup2(1, 9) == 9, option);
    } else if (!strcmp(option, "--terminal")) {
        int master = posix_openpt(O_RDWR);
        must(unlockpt(master) == 0 && setpgid(0, getpgid(getppid())) == 0 && setsid() > 0, option);
        must(open(ptsname(master), O_RDWR) >= 0 && open("/dev/tty", O_RDWR) >= 0, option);
    } else if (!strcmp(option, "--write-pid")) {
        FILE* file = fopen("pid", "w");
        must(file && fprintf(file, "%d\n", getpid()) > 0 && fclose(file) == 0, option);
    } else {
        must(0, option);
    }
}

int main(int count, char** words) {
    // A shell starts its background jobs with this ignored.
    signal(SIGINT, SIG_DFL);
    while (--count && **++words == '-') apply(*words);
    execv(*words, words);
    must(0, *words);
}
