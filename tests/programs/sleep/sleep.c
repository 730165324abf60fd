// Sleeps in every way that C offers. Prints "done" if the clocks kept up.

#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static const struct timespec tenth = {0, 100000000};

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static struct timespec in_a_tenth(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += tenth.tv_nsec;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void expect(int holds, const char* what) {
    if (holds) return;
    printf("wrong: %s\n", what);
    exit(1);
}

#define TAKES_A_MINUTE(times, statement)                                  \
    do {                                                                  \
        double start = now(CLOCK_MONOTONIC);                              \
        for (int i = 0; i < times; i++) statement;                        \
        double elapsed = now(CLOCK_MONOTONIC) - start;                    \
        expect(elapsed > 59.99 && elapsed < 75, #statement);              \
    } while (0)

static void sleep_until_a_tenth_on(clockid_t clock) {
    struct timespec deadline = in_a_tenth(clock);
    clock_nanosleep(clock, TIMER_ABSTIME, &deadline, NULL);
}

static void spin_for_a_tenth(void) {
    clock_t end = clock() + CLOCKS_PER_SEC / 10;
    while (clock() < end) continue;
}

// Looks at the time in every call, which must not be taken for a delay loop.
static long search(int depth, time_t give_up) {
    if (depth == 0 || time(NULL) > give_up) return 1;
    volatile long leaves = 0;
    for (volatile int branch = 0; branch < 10; branch++) leaves += search(depth - 1, give_up);
    return leaves;
}

int main(void) {
    time_t start = time(NULL);
    TAKES_A_MINUTE(1, sleep(60));
    TAKES_A_MINUTE(600, usleep(100000));
    TAKES_A_MINUTE(600, nanosleep(&tenth, NULL));
    TAKES_A_MINUTE(600, thrd_sleep(&tenth, NULL));
    TAKES_A_MINUTE(600, clock_nanosleep(CLOCK_MONOTONIC, 0, &tenth, NULL));
    TAKES_A_MINUTE(600, sleep_until_a_tenth_on(CLOCK_MONOTONIC));
    TAKES_A_MINUTE(600, sleep_until_a_tenth_on(CLOCK_REALTIME));
    TAKES_A_MINUTE(600, select(0, NULL, NULL, NULL, &(struct timeval){0, 100000}));
    TAKES_A_MINUTE(600, pselect(0, NULL, NULL, NULL, &tenth, NULL));
    TAKES_A_MINUTE(600, poll(NULL, 0, 100));
    TAKES_A_MINUTE(600, expect(system("sleep 0.1") == 0, "the status of sleep"));
    TAKES_A_MINUTE(600, spin_for_a_tenth());
    expect(system("true && sleep 600") == 0, "a sleep in a child");

    struct timeval by_gettimeofday;
    struct timespec by_timespec_get;
    gettimeofday(&by_gettimeofday, NULL);
    timespec_get(&by_timespec_get, TIME_UTC);
    expect(time(NULL) - start >= 719, "time");
    expect(by_gettimeofday.tv_sec - start >= 719, "gettimeofday");
    expect(by_timespec_get.tv_sec - start >= 719, "timespec_get");

    expect(nanosleep(&(struct timespec){0, -1}, NULL) == -1 && errno == EINVAL, "a bad length");
    expect(search(5, time(NULL) + 20) == 100000, "time raced during a search");

    sem_t never_posted;
    sem_init(&never_posted, 0, 0);
    struct timespec deadline = in_a_tenth(CLOCK_REALTIME);
    expect(sem_timedwait(&never_posted, &deadline) == -1 && errno == ETIMEDOUT, "sem_timedwait");
    puts("done");
}
