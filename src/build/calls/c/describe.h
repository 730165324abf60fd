/* Describes a type of C's to the runtime. The compiler is asked, so any typedef or macro is right.

   These macros are expanded among the student's, which may redefine `int` or any plain name. */

#include "calls.h"

typedef char grader_char;
typedef signed char grader_signed_char;
typedef unsigned char grader_unsigned_char;
typedef short grader_short;
typedef unsigned short grader_unsigned_short;
typedef int grader_int;
typedef unsigned grader_unsigned;
typedef long grader_long;
typedef unsigned long grader_unsigned_long;
__extension__ typedef long long grader_long_long;
__extension__ typedef unsigned long long grader_unsigned_long_long;
__extension__ typedef _Bool grader_bool;
typedef float grader_float;
typedef double grader_double;
typedef long double grader_long_double;

#ifdef __SIZEOF_INT128__
#define GRADER_WIDEST(F, T) F(T, __int128_t, GRADER_SIGNED) F(T, __uint128_t, GRADER_UNSIGNED)
#else
#define GRADER_WIDEST(F, T)
#endif

/* An enum is compatible with one of these. */
#define GRADER_SCALARS(F, T)                                                                     \
    F(T, grader_bool, GRADER_BOOL) F(T, grader_char, GRADER_CHAR)                                \
    F(T, grader_signed_char, GRADER_SIGNED) F(T, grader_unsigned_char, GRADER_UNSIGNED)          \
    F(T, grader_short, GRADER_SIGNED) F(T, grader_unsigned_short, GRADER_UNSIGNED)               \
    F(T, grader_int, GRADER_SIGNED) F(T, grader_unsigned, GRADER_UNSIGNED)                       \
    F(T, grader_long, GRADER_SIGNED) F(T, grader_unsigned_long, GRADER_UNSIGNED)                 \
    F(T, grader_long_long, GRADER_SIGNED) F(T, grader_unsigned_long_long, GRADER_UNSIGNED)       \
    F(T, grader_float, GRADER_FLOAT) F(T, grader_double, GRADER_FLOAT)                           \
    F(T, grader_long_double, GRADER_FLOAT) GRADER_WIDEST(F, T)

#define GRADER_IS __builtin_types_compatible_p
#define GRADER_CHOOSE __builtin_choose_expr

#define GRADER_IF_SCALAR(T, S, KIND) GRADER_IS(T, S) ? grader_new_type(KIND, sizeof(S)):
#define GRADER_IF_ROW(T, S, KIND) GRADER_IS(T, S *) || GRADER_IS(T, const S *) || GRADER_IS(T, S[]) ||

/* `GRADER_IF_STRUCT` is written for each program. `T` may be incomplete, and so is only compared. */
#define GRADER_PLAIN(T)                                                                          \
    (GRADER_SCALARS(GRADER_IF_SCALAR, T) GRADER_IF_STRUCT(T)                                     \
     grader_new_type(GRADER_IS(T, void) ? GRADER_VOID : GRADER_UNKNOWN, 0))

/* `T` is a pointer to `ITEM`, or an array of them. */
#define GRADER_ROW(T, ITEM, DESCRIPTION)                                                         \
    (GRADER_IS(T, ITEM *) ? grader_pointer_to(DESCRIPTION, GRADER_IS(ITEM *, const ITEM *))      \
                          : grader_array_of(DESCRIPTION, sizeof(T)))

enum { GRADER_CLASS_OF_POINTERS = 5 };

/* `__typeof__` reads its operand if an array in its type has a variable length. This points to itself. */
extern void *grader_anything;
#define GRADER_ANY(T) (*(T *)grader_anything)

/* An array becomes a pointer, as it does in a parameter. */
#define GRADER_PASSED(T) __typeof__(((void)0, GRADER_ANY(T)))

/* It follows two levels of pointers or arrays. The branches that are not taken must compile too. */
#define GRADER_TYPE(T) __extension__({                                                           \
    typedef __typeof__(*GRADER_CHOOSE(GRADER_IS(T, void), (grader_int *)0, (T *)grader_anything)) grader_whole; \
    enum { grader_is_row = __builtin_classify_type(GRADER_ANY(grader_whole)) == GRADER_CLASS_OF_POINTERS }; \
    typedef __typeof__(*GRADER_CHOOSE(grader_is_row, GRADER_ANY(grader_whole), (grader_int *)0)) grader_item; \
    enum { grader_has_rows = GRADER_SCALARS(GRADER_IF_ROW, grader_item) 0 };                     \
    typedef __typeof__(*GRADER_CHOOSE(grader_has_rows, &GRADER_ANY(grader_item), (grader_int **)0)) grader_row; \
    typedef __typeof__(*GRADER_ANY(grader_row)) grader_cell;                                           \
    struct grader_type *grader_inner = grader_has_rows                                           \
        ? GRADER_ROW(grader_row, grader_cell, GRADER_PLAIN(grader_cell))                         \
        : GRADER_PLAIN(grader_item);                                                             \
    grader_is_row ? GRADER_ROW(grader_whole, grader_item, grader_inner) : GRADER_PLAIN(T);       \
})

#define GRADER_FIELD(TYPE, STRUCT, NAME) {                                                       \
    typedef __typeof__(((STRUCT *)0)->NAME) grader_field;                                        \
    grader_add_part(TYPE, GRADER_TYPE(grader_field), #NAME, __builtin_offsetof(STRUCT, NAME));   \
}

/* `grader_result` has the value, or points to it if `T` is an array. */
#define GRADER_RETURN(T) {                                                                       \
    struct grader_type *grader_description = GRADER_TYPE(T);                                     \
    grader_return_from(grader_description, &grader_result);                                      \
}

static __inline__ void grader_return_from(const struct grader_type *type, const void *place) {
    grader_return(type, type->kind == GRADER_ARRAY ? *(const void *const *)place : place);
}

static __inline__ int grader_is_pointer(const struct grader_type *type) {
    return type->kind == GRADER_POINTER;
}
