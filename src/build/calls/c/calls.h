/* What the code that is joined to a student's may ask of the runtime, in C and in C++.
   It includes nothing, since a library's names could clash with the student's. */

#ifndef GRADER_CALLS_H
#define GRADER_CALLS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ grader_size;
/* The place in the request's text where a value starts. */
typedef const char *grader_value;

enum grader_kind {
    GRADER_UNKNOWN,
    GRADER_VOID,
    GRADER_BOOL,
    GRADER_CHAR,
    GRADER_SIGNED,
    GRADER_UNSIGNED,
    GRADER_FLOAT,
    GRADER_POINTER,
    GRADER_ARRAY,
    GRADER_STRUCT,
    /* The rest are classes of C++. */
    GRADER_STRING,
    GRADER_STRING_VIEW,
    GRADER_LIST,
    GRADER_GRID,
    GRADER_SET,
    GRADER_MAP,
    GRADER_TUPLE,
    GRADER_OPTIONAL,
    GRADER_VARIANT
};

enum { GRADER_MOST_PARTS = 16 };

struct grader_type {
    enum grader_kind kind;
    /* Of an array whose length is a parameter, 0. */
    grader_size size;
    /* A pointer through which nothing can be written. */
    int is_read_only;
    /* The elements' type, or the types of the fields, of a key and a value, or of the choices. */
    int count;
    const struct grader_type *parts[GRADER_MOST_PARTS];
    grader_size offsets[GRADER_MOST_PARTS];
    const char *names[GRADER_MOST_PARTS];
    /* For a class: makes one of a value that fits, and adds one to the reply. */
    void (*construct)(const struct grader_type *, grader_value, void *);
    void (*put)(const void *);
};

/* Describing a type. */
struct grader_type *grader_new_type(enum grader_kind, grader_size);
struct grader_type *grader_pointer_to(const struct grader_type *, int is_read_only);
struct grader_type *grader_array_of(const struct grader_type *, grader_size);
void grader_add_part(struct grader_type *, const struct grader_type *, const char *, grader_size);
void grader_start_struct(struct grader_type *, grader_size);

/* Describing what can be called. Of the functions for one target, the lowest rank is tried first.
   `number` tells a rival from a second copy of a header. The calls that follow are about it. */
void grader_add_function(const char *target, int number, int rank);
void grader_add_parameter(const struct grader_type *, const char *name, const char *text,
                          int is_reference);
/* In `a[rows][columns]`, the parameter that gives the size of the latest one. */
void grader_add_bound(int dimension, int parameter);
/* A way to call it, with its first `count` parameters. One that has no way is unclear. */
void grader_add_caller(int count, void (*)(void **), int returns_pointer, int is_method);
/* It is one instance of a template, so an argument that does not fit may fit another. */
void grader_mark_template(void);
void grader_add_code(const char *id, void (*)(void));

/* Making arguments. */
grader_size grader_count(grader_value);
grader_value grader_first(grader_value);
grader_value grader_next(grader_value);
const char *grader_text(grader_value, grader_size *length);
void *grader_make(const struct grader_type *, grader_value);
void *grader_make_items(const struct grader_type *item, grader_value list);
void grader_release(void *);
int grader_best_choice(const struct grader_type *variant, grader_value);

/* Replying. */
void grader_end_setup(void);
void grader_return(const struct grader_type *, const void *);
void grader_put(const struct grader_type *, const void *);
void grader_put_mark(char);
void grader_put_string(const char *, grader_size);
/* Each takes the text of `__PRETTY_FUNCTION__` in a template whose one parameter is the type. */
void grader_put_other(const char *);
void grader_refuse_result(const char *);

#ifdef __cplusplus
}
#endif

#endif
