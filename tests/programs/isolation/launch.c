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
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define LANDLOCK_CREATE_RULESET 444

static void must(int holds, const char* what) {
    if (holds) return;
    perror(what);
    exit(100);
}

// With `flags`, only the calls whose first argument has one of them get the answer.
static int filter(int call, unsigned flags, unsigned answer, unsigned options) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flags, 0, flags ? 1 : 0),
        BPF_STMT(BPF_RET | BPF_K, answer),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    int result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, options, &program);
    must(result >= 0, "seccomp");
    return result;
}

static void refuse(int call, unsigned flags, int error) {
    filter(call, flags, SECCOMP_RET_ERRNO | error, 0);
}

// As a container manager may. A child holds it until this process ends.
static void take_listener(void) {
    int listener = filter(SYS_acct, 0, SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (fork()) {
        close(listener);
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sleep(300);
    _exit(0);
}

#ifdef __x86_64__
// Returns in a child, which is told that Landlock's version is 1. The kernel treats the rules that
// it then makes just as Linux 5.13 would.
static void imitate_first_landlock(void) {
    int status;
    pid_t command = fork();
    if (!command) {
        must(prctl(PR_SET_DUMPABLE, 1) == 0 && ptrace(PTRACE_TRACEME, 0, 0, 0) == 0, "trace");
        raise(SIGSTOP);
        filter(LANDLOCK_CREATE_RULESET, 0, SECCOMP_RET_TRACE, 0);
        return;
    }
    long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    for (pid_t task; (task = waitpid(-1, &status, __WALL)) > 0;) {
        if (task == command && !WIFSTOPPED(status)) exit(WEXITSTATUS(status));
        struct user_regs_struct registers;
        ptrace(PTRACE_SETOPTIONS, task, 0, options);
        if (status >> 16 == PTRACE_EVENT_SECCOMP && !ptrace(PTRACE_GETREGS, task, 0, &registers) &&
            (int)registers.rdx == 1) {
            registers.orig_rax = -1;
            registers.rax = 1;
            ptrace(PTRACE_SETREGS, task, 0, &registers);
        }
        int is_ours = status >> 16 || WSTOPSIG(status) == SIGSTOP;
        ptrace(PTRACE_CONT, task, 0, is_ours ? 0L : WSTOPSIG(status));
    }
    must(0, "wait");
}
#endif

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
    } else if (!strcmp(option, "--take-listener")) {
        take_listener();
#ifdef __x86_64__
    } else if (!strcmp(option, "--first-landlock")) {
        imitate_first_landlock();
#endif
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
    // A shell's background jobs, and nohup, start with these ignored.
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    while (--count && **++words == '-') apply(*words);
    execv(*words, words);
    must(0, *words);
}
