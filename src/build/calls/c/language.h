/* What the runtime, which is C, and its part for C++ ask of each other. */

#ifdef __cplusplus
extern "C" {
#endif

void grader_run(void);
int grader_is_in_setup(void);
void grader_start_reply(const char *word);
void grader_put_message(const char *, grader_size);
void grader_finish(void) __attribute__((noreturn));

/* Runs `grader_run`, and replies if it throws. */
void grader_cpp_run(void);
void grader_cpp_flush(void);

#ifdef __cplusplus
}
#endif
