/* Sends escape codes to the terminal, in order with what the program itself prints.

   These stand-ins serve C as well as C++. They avoid <unistd.h> and <string.h>, whose names
   (pause, sleep, read, index) a program written on Windows is free to use for its own ends. */

#ifndef WINDOWS_STANDIN_OUTPUT_H
#define WINDOWS_STANDIN_OUTPUT_H

#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

#ifdef __cplusplus
#include <iostream>
#endif

#define STANDIN_CLEAR_SCREEN "\033[2J\033[H"

static inline void standin_flush(void) {
#ifdef __cplusplus
    std::cout.flush();
    std::wcout.flush();
#endif
    fflush(stdout);
}

/* Whether bytes written to stdout keep their place among all the program's other output. They do
   not if cout has a buffer of its own, and would lock out wide output if that came later. */
static inline int standin_can_share_stdout(void) {
#ifdef __cplusplus
    if (!std::ios_base::sync_with_stdio()) return 0;
#endif
    return fwide(stdout, 0) < 0;
}

/* Flushes only where it must: a program may change colour for every cell of every frame. */
__attribute__((format(printf, 1, 2))) static inline void standin_print(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (standin_can_share_stdout()) {
        vprintf(format, arguments);
    } else {
        standin_flush();
        vdprintf(1, format, arguments);
    }
    va_end(arguments);
}

#endif
