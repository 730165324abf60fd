/* The console functions of windows.h, as ANSI escape codes on standard output. */

#ifndef WINDOWS_STANDIN_CONSOLE_H
#define WINDOWS_STANDIN_CONSOLE_H

#include "standin_output.h"
#include "standin_types.h"

enum {
    STANDIN_COLUMNS = 120,
    STANDIN_ROWS = 30,
    STANDIN_GREY_ON_BLACK = 7,
    /* Only the terminal knows where the cursor is. A program that asks is given this coordinate,
       and the terminal is told to save the real one. A later move to somewhere near this
       coordinate is then made relative to the saved position. */
    STANDIN_SAVED_POSITION = 1000
};

/* Weak, so that all the files of a program share one. */
__attribute__((weak)) WORD standin_attributes = STANDIN_GREY_ON_BLACK;

static inline HANDLE GetStdHandle(DWORD device) { return (HANDLE)device; }

/* Moves along one axis, given the letters that end that axis's three escape codes. */
static inline void standin_move(int coordinate, char absolute, char backward, char forward) {
    const int offset = coordinate - STANDIN_SAVED_POSITION;
    if (coordinate <= STANDIN_SAVED_POSITION / 2) {
        standin_print("\033[%d%c", coordinate + 1, absolute);
    } else if (offset != 0) {
        standin_print("\033[%d%c", offset < 0 ? -offset : offset, offset < 0 ? backward : forward);
    }
}

static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD to) {
    (void)console;
    if (to.X < 0 || to.Y < 0) return FALSE;
    if (to.X <= STANDIN_SAVED_POSITION / 2 && to.Y <= STANDIN_SAVED_POSITION / 2) {
        standin_print("\033[%d;%dH", to.Y + 1, to.X + 1);
    } else {
        standin_print("\0338");
        standin_move(to.Y, 'd', 'A', 'B');
        standin_move(to.X, 'G', 'D', 'C');
    }
    return TRUE;
}

static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO* info) {
    const COORD size = {STANDIN_COLUMNS, STANDIN_ROWS};
    const COORD cursor = {STANDIN_SAVED_POSITION, STANDIN_SAVED_POSITION};
    const SMALL_RECT window = {0, 0, STANDIN_COLUMNS - 1, STANDIN_ROWS - 1};
    (void)console;
    standin_print("\0337");
    info->dwSize = info->dwMaximumWindowSize = size;
    info->dwCursorPosition = cursor;
    info->wAttributes = standin_attributes;
    info->srWindow = window;
    return TRUE;
}

/* Windows orders a colour's bits blue, green, red, and ANSI the other way round. */
static inline int standin_colour_code(int bits, int black) {
    return black + (bits & 8 ? 60 : 0) + (bits & 4 ? 1 : 0) + (bits & 2) + (bits & 1 ? 4 : 0);
}

static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD attributes) {
    const int foreground = attributes & 15, background = attributes >> 4 & 15;
    (void)console;
    standin_attributes = attributes;
    standin_print("\033[0");
    if (foreground != STANDIN_GREY_ON_BLACK) {
        standin_print(";%d", standin_colour_code(foreground, 30));
    }
    if (background != 0) standin_print(";%d", standin_colour_code(background, 40));
    standin_print("m");
    return TRUE;
}

static inline BOOL FillConsoleOutputCharacter(HANDLE console, CHAR symbol, DWORD count, COORD from,
                                              LPDWORD written) {
    if (written) *written = count;
    if (symbol == ' ' && from.X == 0 && from.Y == 0 && count >= STANDIN_COLUMNS * STANDIN_ROWS) {
        standin_print("\033[2J");
        return TRUE;
    }
    /* Filling does not move the cursor, so it must be saved first, unless it has just been. */
    if (from.Y <= STANDIN_SAVED_POSITION / 2) standin_print("\0337");
    while (count > 0 && SetConsoleCursorPosition(console, from)) {
        int room = from.X < STANDIN_COLUMNS ? STANDIN_COLUMNS - from.X : STANDIN_COLUMNS;
        for (; room > 0 && count > 0; room--, count--) standin_print("%c", symbol);
        from.X = 0;
        from.Y++;
    }
    standin_print("\0338");
    return TRUE;
}
#define FillConsoleOutputCharacterA FillConsoleOutputCharacter
#define FillConsoleOutputCharacterW FillConsoleOutputCharacter

static inline BOOL FillConsoleOutputAttribute(HANDLE console, WORD attributes, DWORD count,
                                              COORD from, LPDWORD written) {
    (void)console, (void)attributes, (void)from;
    if (written) *written = count;
    return TRUE;
}

static inline BOOL WriteConsole(HANDLE console, const void* text, DWORD length, LPDWORD written,
                                LPVOID reserved) {
    (void)reserved;
    if (console == GetStdHandle(STD_ERROR_HANDLE)) {
        fwrite(text, 1, length, stderr);
    } else {
        standin_print("%.*s", (int)length, (const char*)text);
    }
    if (written) *written = length;
    return TRUE;
}
#define WriteConsoleA WriteConsole

static inline BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO* info) {
    (void)console;
    info->dwSize = 25;
    info->bVisible = TRUE;
    return TRUE;
}

static inline BOOL SetConsoleCursorInfo(HANDLE console, const CONSOLE_CURSOR_INFO* info) {
    (void)console;
    standin_print("\033[?25%c", info->bVisible ? 'h' : 'l');
    return TRUE;
}

static inline BOOL GetConsoleMode(HANDLE console, LPDWORD mode) {
    (void)console;
    *mode = ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    return TRUE;
}

#endif
