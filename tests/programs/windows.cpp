// Exercises the Windows stand-ins. Prints escape codes and then `ok`, or the checks that failed.

#include "stdafx.h"
#include "pch.h"

#include <SDKDDKVer.h>
#include <conio.h>
#include <tchar.h>
#include <windows.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>

using namespace std;

int failures = 0;

void check(bool holds, int line) {
    if (holds) return;
    cout << "failed on line " << line << endl;
    failures++;
}

#define CHECK(...) check((__VA_ARGS__), __LINE__)

void console() {
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode = 0, written = 0;
    CHECK(out != INVALID_HANDLE_VALUE && GetConsoleMode(out, &mode));
    CHECK(SetConsoleMode(out, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
    CHECK(SetConsoleOutputCP(CP_UTF8) && SetConsoleTitle(TEXT("a")) && SetConsoleTitleW(L"a"));

    CONSOLE_CURSOR_INFO cursor;
    CHECK(GetConsoleCursorInfo(out, &cursor) && SetConsoleCursorInfo(out, &cursor));

    CONSOLE_SCREEN_BUFFER_INFO screen;
    SetConsoleTextAttribute(out, FOREGROUND_RED | FOREGROUND_INTENSITY);
    CHECK(GetConsoleScreenBufferInfo(out, &screen) && screen.wAttributes == 12);
    SetConsoleTextAttribute(out, 7);
    CHECK(SetConsoleCursorPosition(out, screen.dwCursorPosition));

    const COORD home = {0, 0};
    const DWORD cells = screen.dwSize.X * screen.dwSize.Y;
    CHECK(FillConsoleOutputCharacter(out, (TCHAR)' ', cells, home, &written) && written == cells);
    CHECK(FillConsoleOutputAttribute(out, screen.wAttributes, cells, home, &written));
    CHECK(SetConsoleCursorPosition(out, home) && !SetConsoleCursorPosition(out, {-1, 0}));
}

void commands() {
    CHECK(system("cls") == 0 && std::system("CLS") == 0 && system("pause>nul") == 0);
    CHECK(system("color 0A") == 0 && system("title Sudoku") == 0 && system("chcp 65001") == 0);
    CHECK(system(string("mode con cols=80").c_str()) == 0);
}

void clocks() {
    LARGE_INTEGER frequency, before, after;
    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&before);
    const ULONGLONG start = GetTickCount64();
    Sleep(60000);
    QueryPerformanceCounter(&after);
    CHECK((after.QuadPart - before.QuadPart) / frequency.QuadPart >= 60);
    CHECK(GetTickCount64() - start >= 60000);
}

void keyboard() {
    CHECK(!_kbhit());
    while (!_kbhit()) {
    }
    CHECK(_getch() == '\r' && !kbhit() && getch() == '\r');
}

void secureFunctions() {
    char word[4] = "", rest[8] = "", letter = 0;
    int number = 0;
    unsigned __int64 big = 0;
    CHECK(sscanf_s("abc x 7% 9 12345678901 [y]", "%s %c %d%% %*d %I64u %[][y]", word,
                   (unsigned)sizeof word, &letter, 1, &number, &big, rest, _countof(rest)) == 5);
    CHECK(word == string("abc") && letter == 'x' && number == 7 && big == 12345678901);
    CHECK(rest == string("[y]"));
    CHECK(sscanf_s("toolong", "%s", word, 4) == 1 && strlen(word) == 3);

    char text[16];
    strcpy_s(text, "ab");
    strcat_s(text, sizeof text, "cd");
    strncat_s(text, "efgh", 1);
    CHECK(_stricmp(text, "ABCDE") == 0);
    strncpy_s(word, text, _TRUNCATE);
    CHECK(word == string("abc"));
    CHECK(sprintf_s(text, "%d-%s", 4, "x") == 3 && sprintf_s(text, sizeof text, "%d", 42) == 2);
    CHECK(_itoa_s(-12, text, 10) == 0 && text == string("-12") && printf_s("%s", "") == 0);
    CHECK(max(1, 2) < numeric_limits<int>::max());
}

struct OwnError : exception {
    OwnError() : exception() {}
};

template <typename Action>
string messageOf(Action action) {
    try {
        action();
    } catch (exception& problem) {
        return problem.what();
    }
    return "";
}

void exceptions() {
    CHECK(messageOf([] { throw exception("plain"); }) == "plain");
    CHECK(messageOf([] { throw std::exception("qualified"); }) == "qualified");
    CHECK(messageOf([] { throw runtime_error("standard"); }) == "standard");
    CHECK(messageOf([] { throw exception(); }) == messageOf([] { throw OwnError(); }));
}

int main() {
    console();
    commands();
    clocks();
    keyboard();
    secureFunctions();
    exceptions();
    if (failures == 0) cout << "ok" << endl;
    return failures == 0 ? 0 : 1;
}
