/* Stands in for the part of windows.h that console programs use. */

#ifndef WINDOWS_STANDIN_H
#define WINDOWS_STANDIN_H

#include <stdlib.h>
#include <time.h>

#include "standin_console.h"
#include "tchar.h"

#define ZeroMemory(start, length) __builtin_memset(start, 0, length)

/* In C++ these would break the standard headers that follow, and std::min and std::max serve. */
#if !defined(__cplusplus) && !defined(NOMINMAX)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

/* Sleep returns at once, so that an animation cannot run out of time, and moves the clocks below
   on instead. Weak, so that all the files of a program share one total. */
__attribute__((weak)) ULONGLONG standin_skipped_milliseconds = 0;

static inline void Sleep(DWORD milliseconds) {
    standin_flush();
    standin_skipped_milliseconds += milliseconds;
}

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* ticks_per_second) {
    ticks_per_second->QuadPart = 10000000;
    return TRUE;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER* ticks) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    ticks->QuadPart = now.tv_sec * 10000000LL + now.tv_nsec / 100 +
                      (LONGLONG)standin_skipped_milliseconds * 10000;
    return TRUE;
}

static inline ULONGLONG GetTickCount64(void) {
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return (ULONGLONG)ticks.QuadPart / 10000;
}

static inline DWORD GetTickCount(void) { return (UINT)GetTickCount64(); }
static inline DWORD timeGetTime(void) { return GetTickCount(); }

static inline void GetSystemTime(SYSTEMTIME* result) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    result->wYear = (WORD)(parts.tm_year + 1900);
    result->wMonth = (WORD)(parts.tm_mon + 1);
    result->wDayOfWeek = (WORD)parts.tm_wday;
    result->wDay = (WORD)parts.tm_mday;
    result->wHour = (WORD)parts.tm_hour;
    result->wMinute = (WORD)parts.tm_min;
    result->wSecond = (WORD)parts.tm_sec;
    result->wMilliseconds = (WORD)(now.tv_nsec / 1000000);
}
#define GetLocalTime GetSystemTime

static inline DWORD GetLastError(void) { return 0; }
static inline UINT GetConsoleCP(void) { return CP_UTF8; }
static inline UINT GetConsoleOutputCP(void) { return CP_UTF8; }
static inline HWND GetConsoleWindow(void) { return GetStdHandle(STD_OUTPUT_HANDLE); }

/* No key is ever down. */
static inline SHORT GetAsyncKeyState(int key) { return (void)key, 0; }
#define GetKeyState GetAsyncKeyState

static inline BOOL GetWindowRect(HWND window, RECT* bounds) {
    const RECT usual = {0, 0, 960, 480};
    (void)window;
    *bounds = usual;
    return TRUE;
}

/* What follows changes only the window, the sound or the encoding, and succeeds by doing nothing.
   C needs the parameters named, so the warning about unused ones is put aside. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static inline BOOL Beep(DWORD frequency, DWORD milliseconds) { return TRUE; }
static inline BOOL CloseHandle(HANDLE handle) { return TRUE; }
static inline BOOL FlushConsoleInputBuffer(HANDLE console) { return TRUE; }
static inline BOOL MoveWindow(HWND window, int x, int y, int w, int h, BOOL paint) { return TRUE; }
static inline BOOL SetConsoleCP(UINT code_page) { return TRUE; }
static inline BOOL SetConsoleMode(HANDLE console, DWORD mode) { return TRUE; }
static inline BOOL SetConsoleOutputCP(UINT code_page) { return TRUE; }
static inline BOOL SetConsoleScreenBufferSize(HANDLE console, COORD size) { return TRUE; }
static inline BOOL SetConsoleTitle(const void* narrow_or_wide_title) { return TRUE; }
static inline BOOL SetConsoleWindowInfo(HANDLE console, BOOL absolute, const SMALL_RECT* window) {
    return TRUE;
}
static inline BOOL ShowWindow(HWND window, int command) { return TRUE; }
#pragma GCC diagnostic pop
#define SetConsoleTitleA SetConsoleTitle
#define SetConsoleTitleW SetConsoleTitle

#endif
