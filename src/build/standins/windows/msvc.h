/* What Microsoft's compiler and C library offer without any header of their own. */

#ifndef WINDOWS_STANDIN_MSVC_H
#define WINDOWS_STANDIN_MSVC_H

#include <errno.h>
#include <stdlib.h>

#include "msvc_scanf.h"
#include "msvc_strings.h"
#include "standin_output.h"

/* Macros and not typedefs, so that `unsigned __int64` works. */
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long

#ifndef __cdecl
#define __cdecl
#endif
#define __forceinline inline
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

#define printf_s printf
#define fprintf_s fprintf
#define localtime_s(parts, seconds) (localtime_r(seconds, parts) ? 0 : EINVAL)

static inline errno_t fopen_s(FILE** file, const char* path, const char* mode) {
    *file = fopen(path, mode);
    return *file ? 0 : errno;
}

/* Whether the command's first word is `name`, in either case. */
static inline int msvc_is_command(const char* command, const char* name) {
    command += __builtin_strspn(command, " \t@");
    const size_t length = __builtin_strcspn(command, " \t>&|/.;");
    return length == __builtin_strlen(name) && __builtin_strncasecmp(command, name, length) == 0;
}

/* Does what cmd.exe would with the commands that console programs give it. */
static inline int msvc_system(const char* command) {
    const char* const ignored[] = {"pause", "color", "title", "chcp", "mode", "timeout"};
    standin_flush();
    if (!command) return 1;
    if (msvc_is_command(command, "cls") || msvc_is_command(command, "clear")) {
        standin_print(STANDIN_CLEAR_SCREEN);
        return 0;
    }
    for (size_t index = 0; index < _countof(ignored); index++) {
        if (msvc_is_command(command, ignored[index])) return 0;
    }
    return system(command);
}

#ifdef __cplusplus
/* Included now because it undefines any macro named system. */
#include <cstdlib>

namespace std {
using ::msvc_system;
}
#endif

#define system(...) msvc_system(__VA_ARGS__)

#endif
