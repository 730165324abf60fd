/* Stands in for conio.h.

   On Windows these functions read the keyboard and not standard input, mostly to wait for "any
   key". Here that key is always Enter, and the input is left for the prompts it was meant for. */

#ifndef WINDOWS_STANDIN_CONIO_H
#define WINDOWS_STANDIN_CONIO_H

#include "standin_output.h"

/* Weak, so that all the files of a program share one count. */
__attribute__((weak)) long standin_polls_since_key = 0;

static inline int _getch(void) {
    standin_flush();
    standin_polls_since_key = 0;
    return '\r';
}

/* A search that stops at a key press must see none, and a loop that waits for one must end. So a
   key arrives only after more polls than any graded search has steps. */
static inline int _kbhit(void) { return ++standin_polls_since_key > 1000000; }

static inline int _putch(int symbol) {
    standin_print("%c", symbol);
    return symbol;
}

static inline int _getche(void) { return _getch(); }
static inline int getch(void) { return _getch(); }
static inline int getche(void) { return _getch(); }
static inline int kbhit(void) { return _kbhit(); }
static inline int putch(int symbol) { return _putch(symbol); }
#define _cprintf printf
#define cprintf printf

#endif
