/* strcpy_s and its kin. As on Windows, a buffer that is too small ends the program. */

#ifndef WINDOWS_STANDIN_MSVC_STRINGS_H
#define WINDOWS_STANDIN_MSVC_STRINGS_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef int errno_t;
typedef size_t rsize_t;

#define _TRUNCATE ((size_t)-1)
#define _stricmp __builtin_strcasecmp
#define _strcmpi __builtin_strcasecmp
#define _strnicmp __builtin_strncasecmp
#define _strdup __builtin_strdup
#define strnlen_s strnlen
#define strtok_s strtok_r

static inline void msvc_require_room(size_t needed, size_t size) {
    if (needed <= size) return;
    fprintf(stderr, "Buffer is too small: %zu bytes are needed and it has %zu\n", needed, size);
    abort();
}

static inline errno_t memcpy_s(void* to, size_t size, const void* from, size_t count) {
    msvc_require_room(count, size);
    __builtin_memmove(to, from, count);
    return 0;
}

static inline errno_t strncpy_s(char* to, size_t size, const char* from, size_t count) {
    const size_t most = count == _TRUNCATE ? size - 1 : count;
    size_t length = 0;
    while (length < most && from[length]) length++;
    msvc_require_room(length + 1, size);
    __builtin_memmove(to, from, length);
    to[length] = '\0';
    return 0;
}

static inline errno_t strncat_s(char* to, size_t size, const char* from, size_t count) {
    const size_t used = __builtin_strlen(to);
    msvc_require_room(used + 1, size);
    return strncpy_s(to + used, size - used, from, count);
}

static inline errno_t strcpy_s(char* to, size_t size, const char* from) {
    return strncpy_s(to, size, from, __builtin_strlen(from));
}

static inline errno_t strcat_s(char* to, size_t size, const char* from) {
    return strncat_s(to, size, from, __builtin_strlen(from));
}

static inline int vsprintf_s(char* to, size_t size, const char* format, va_list arguments) {
    const int length = vsnprintf(to, size, format, arguments);
    msvc_require_room((size_t)length + 1, size);
    return length;
}

static inline int sprintf_s(char* to, size_t size, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsprintf_s(to, size, format, arguments);
    va_end(arguments);
    return length;
}

static inline char* gets_s(char* to, size_t size) {
    size_t length = 0;
    int symbol = getchar();
    if (symbol == EOF) return NULL;
    for (; symbol != EOF && symbol != '\n'; symbol = getchar()) {
        msvc_require_room(length + 2, size);
        to[length++] = (char)symbol;
    }
    to[length] = '\0';
    return to;
}

/* Only a decimal number has a sign. In any other radix the bits are taken as they are. */
static inline errno_t _itoa_s(int number, char* to, size_t size, int radix) {
    const int is_negative = radix == 10 && number < 0;
    unsigned rest = is_negative ? 0u - (unsigned)number : (unsigned)number;
    char text[34] = "";
    char* start = text + sizeof text - 1;
    if (radix < 2 || radix > 36) abort();
    do {
        *--start = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % (unsigned)radix];
        rest /= (unsigned)radix;
    } while (rest > 0);
    if (is_negative) *--start = '-';
    return strcpy_s(to, size, start);
}

#ifdef __cplusplus
// In C++ the size of an array may be left out.

template <size_t Size>
errno_t strcpy_s(char (&to)[Size], const char* from) {
    return strcpy_s(to, Size, from);
}

template <size_t Size>
errno_t strcat_s(char (&to)[Size], const char* from) {
    return strcat_s(to, Size, from);
}

template <size_t Size>
errno_t strncpy_s(char (&to)[Size], const char* from, size_t count) {
    return strncpy_s(to, Size, from, count);
}

template <size_t Size>
errno_t strncat_s(char (&to)[Size], const char* from, size_t count) {
    return strncat_s(to, Size, from, count);
}

template <size_t Size, typename... Arguments>
int sprintf_s(char (&to)[Size], const char* format, Arguments... arguments) {
    return sprintf_s(to, Size, format, arguments...);
}

template <size_t Size>
char* gets_s(char (&to)[Size]) {
    return gets_s(to, Size);
}

template <size_t Size>
errno_t _itoa_s(int number, char (&to)[Size], int radix) {
    return _itoa_s(number, to, Size, radix);
}
#endif

#endif
