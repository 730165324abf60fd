/* scanf_s and its kin, which take a buffer size after the pointer for each %s, %c and %[. */

#ifndef WINDOWS_STANDIN_MSVC_SCANF_H
#define WINDOWS_STANDIN_MSVC_SCANF_H

#include <stdarg.h>
#include <stdio.h>

enum { MSVC_MOST_TARGETS = 16, MSVC_LONGEST_FORMAT = 512 };

/* A call to scanf_s, rewritten for scanf. */
struct msvc_scan {
    /* Each target may gain a width of up to ten digits. */
    char format[MSVC_LONGEST_FORMAT + 10 * MSVC_MOST_TARGETS + 1];
    void* targets[MSVC_MOST_TARGETS];
};

/* Given a conversion's letter or its opening bracket, finds where the conversion ends. */
static inline const char* msvc_conversion_end(const char* type) {
    if (*type != '[') return *type ? type + 1 : type;
    type += type[1] == '^' ? 2 : 1;
    /* A bracket that comes first is a member of the set. */
    if (*type == ']') type++;
    type += __builtin_strcspn(type, "]");
    return *type ? type + 1 : type;
}

/* Turns buffer sizes into field widths. Returns 0 if the call is too big for `scan`, which must
   be all zeros. */
static inline int msvc_rewrite_scan(struct msvc_scan* scan, const char* format, va_list arguments) {
    char* out = scan->format;
    int targets = 0;
    if (__builtin_strlen(format) > MSVC_LONGEST_FORMAT) return 0;
    while (*format) {
        if ((*out++ = *format++) != '%') continue;
        const int is_stored = *format != '*' && *format != '%';
        if (*format == '*') *out++ = *format++;

        unsigned width = 0;
        while (*format >= '0' && *format <= '9') width = width * 10 + (unsigned)(*format++ - '0');
        const int is_int64 = __builtin_strncmp(format, "I64", 3) == 0;
        if (is_int64) format += 3;
        const char* const type = format + __builtin_strspn(format, "hlLjzt");

        if (is_stored) {
            if (targets == MSVC_MOST_TARGETS) return 0;
            scan->targets[targets++] = va_arg(arguments, void*);
            const int is_text = *type == 's' || *type == '[';
            const unsigned size = is_text || *type == 'c' ? va_arg(arguments, unsigned) : 0;
            if (is_text && size > 1 && (width == 0 || width >= size)) width = size - 1;
        }
        if (width > 0) out += snprintf(out, 11, "%u", width);
        if (is_int64) out += snprintf(out, 3, "ll");
        for (const char* end = msvc_conversion_end(type); format < end;) *out++ = *format++;
    }
    return 1;
}

/* Reads from `text` if there is one, and otherwise from `file`. */
static inline int msvc_scan_from(FILE* file, const char* text, const char* format, ...) {
    struct msvc_scan scan;
    void** const t = scan.targets;
    va_list arguments;
    __builtin_memset(&scan, 0, sizeof scan);
    va_start(arguments, format);
    const int fits = msvc_rewrite_scan(&scan, format, arguments);
    va_end(arguments);
    if (!fits) return EOF;

    /* A va_list cannot be built by hand, but scanf ignores the arguments it does not need. */
    if (text) {
        return sscanf(text, scan.format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9],
                      t[10], t[11], t[12], t[13], t[14], t[15]);
    }
    return fscanf(file, scan.format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9],
                  t[10], t[11], t[12], t[13], t[14], t[15]);
}

#define scanf_s(...) msvc_scan_from(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) msvc_scan_from(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) msvc_scan_from(NULL, text, __VA_ARGS__)

#endif
