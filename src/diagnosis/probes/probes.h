#ifndef GRADER_NOTE
/* These have names of their own, as the student's headers may declare the library's in any way. */
#define GRADER_LABEL(prefix, name) __asm__(GRADER_QUOTE(prefix) name)
#define GRADER_QUOTE(prefix) #prefix
extern int grader_print(int, const char *, ...) GRADER_LABEL(__USER_LABEL_PREFIX__, "dprintf");
extern char *grader_variable(const char *) GRADER_LABEL(__USER_LABEL_PREFIX__, "getenv");
extern void grader_exit(int) GRADER_LABEL(__USER_LABEL_PREFIX__, "_Exit");

#define GRADER_NOTE(note, count) grader_print(2, note "%ld\n", (long)(count))

#define GRADER_PATTERN 0xFE
#define GRADER_BYTE(name) \
    (grader_variable("GRADER_FILL") || grader_variable("GRADER_FILL_" #name) ? GRADER_PATTERN : 0)
#define GRADER_UNSET(name) __builtin_memset((void *)&name, GRADER_BYTE(name), sizeof name)
#define GRADER_UNSET_VALUE(name) __extension__({ GRADER_UNSET(name); name; })

/* It stays an lvalue, and is evaluated once. */
#define GRADER_READ(note, ...) (*__extension__({ \
    static int grader_is_noted; \
    __typeof__(__VA_ARGS__) *grader_at = &(__VA_ARGS__); \
    unsigned long grader_same = 0; \
    while (grader_same < sizeof *grader_at && ((unsigned char *)grader_at)[grader_same] == GRADER_PATTERN) \
        grader_same++; \
    if (grader_same == sizeof *grader_at && !grader_is_noted) grader_is_noted = GRADER_NOTE(note, 0); \
    grader_at; \
}))

#define GRADER_DEEP(note, most) { \
    static __thread char *grader_top; \
    char *grader_here = (char *)__builtin_frame_address(0); \
    if (grader_here > grader_top) grader_top = grader_here; \
    if (grader_top - grader_here > most) { GRADER_NOTE(note, 0); grader_exit(1); } \
}
#endif
#line 1
