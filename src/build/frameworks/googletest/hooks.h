/* What the instructor's test files call in the listener. It is read before each of them. */
#pragma once
#pragma GCC system_header
#ifdef __cplusplus

/* Takes the place of RUN_ALL_TESTS. */
int grader_run_tests();
int grader_add_main(void (*main)());
/* `check` must make that many assertions fail. */
int grader_add_check(void (*check)(), int failures);

#endif
