/* Makes one call of a student's C or C++, and writes the reply. It is compiled once for everyone.

   A student's global replaces the library's of the same name. So nothing here uses a name that a
   student might choose, such as `read`, or be asked to write, such as `strlen`. */

#undef _GNU_SOURCE
#define _GNU_SOURCE

#include <fcntl.h>
#include <float.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "calls.h"
#include "language.h"

typedef struct grader_type Type;
typedef grader_value Value;

#ifdef GRADER_FOR_CPP
enum { IS_CPP = 1 };
#else
enum { IS_CPP = 0 };
#define grader_cpp_run grader_run
#define grader_cpp_flush() ((void)0)
#endif

#ifdef GRADER_CHECKS_MEMORY
enum { IS_CHECKED = 1 };
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
#else
enum { IS_CHECKED = 0 };
#endif

/* Each part uses only those above it. */
#include "request.h"
#include "types.h"
#include "reply.h"
#include "fit.h"
#include "store.h"
#include "functions.h"
#include "lengths.h"
#include "plan.h"

enum { STREAMS = 3, MOST_MICROSECONDS_TO_END = 300000 };

static int folder, nowhere, streams[STREAMS];
static pid_t process;
static int has_replied;

static void end_now(int signal_number) {
    (void)signal_number;
    _Exit(0);
}

__attribute__((noreturn)) static void end(void) {
    fflush(NULL);
#ifdef GRADER_CHECKS_MEMORY
    if (__lsan_do_recoverable_leak_check) __lsan_do_recoverable_leak_check();
#endif
    _Exit(0);
}

static void end_after_destructors(void) {
    if (has_replied) end();
}

static void flush_streams(void) {
    grader_cpp_flush();
    fflush(stdout);
    fflush(stderr);
}

static void silence_streams(void) {
    for (int stream = 0; stream < STREAMS; stream++) dup2(nowhere, stream);
}

/* Runs before the student's global constructors, which get neither the request nor the streams. */
__attribute__((constructor(101))) static void prepare(void) {
    process = getpid();
    folder = openat(AT_FDCWD, ".", O_RDONLY | O_CLOEXEC);
    read_request(".grader-call");
    nowhere = openat(AT_FDCWD, "/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = 0; stream < STREAMS; stream++) {
        streams[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STREAMS);
    }
    silence_streams();
    atexit(end_after_destructors);
}

void grader_finish(void) {
    flush_streams();
    /* A child that the function forked has returned from it too. */
    if (getpid() != process) _Exit(0);
    FILE *file = fdopen(openat(folder, ".grader-reply", O_WRONLY | O_CREAT | O_TRUNC, 0644), "w");
    if (!file) _Exit(1);
    fwrite(reply, 1, reply_length, file);
    fputc(']', file);
    fclose(file);
    has_replied = 1;

    /* Only its destructor flushes a global `ofstream`. Nothing else that one does may count. */
    silence_streams();
    const int endings[] = {SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    const struct sigaction action = {.sa_handler = end_now};
    for (size_t at = 0; at < COUNT(endings); at++) sigaction(endings[at], &action, NULL);
    const struct itimerval soon = {.it_value = {.tv_usec = MOST_MICROSECONDS_TO_END}};
    if (!IS_CHECKED) setitimer(ITIMER_REAL, &soon, NULL);
    fflush(NULL);
    if (IS_CPP) exit(0);
    end();
}

void grader_run(void) {
    const Value kind = grader_first(request), name = grader_next(kind);
    if (is_text(kind, "code")) {
        run_code(name);
    } else {
        ends_at_result = IS_CHECKED && IS_CPP;
        call_function(name, grader_next(name));
    }
    if (!has_result) {
        grader_start_reply("returned");
        grader_put_mark('n');
    }
}

/* The linker starts here even if the program has a `main` that could not be left out. */
#ifdef __linux__
#define START __wrap_main
#else
#define START main
#endif

int START(void) {
    /* The student's code may call the `main` that was left out. */
    static int has_started;
    if (has_started) return 0;
    has_started = 1;

    flush_streams();
    for (int stream = 0; stream < STREAMS; stream++) dup2(streams[stream], stream);
    clearerr(stdin);
    grader_cpp_run();
    grader_finish();
}
