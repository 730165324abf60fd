// Stands in for the Stanford library's console.h. There is no window: the standard streams are
// the console, and the settings do nothing.

#ifndef STANFORD_STANDIN_CONSOLE_H
#define STANFORD_STANDIN_CONSOLE_H

#include <iostream>
#include <string>

inline void clearConsole() { std::cout << "\x1b[2J\x1b[H" << std::flush; }
inline void pause(double /*milliseconds*/) { std::cout.flush(); }

inline void setConsoleEcho(bool) {}
inline void setConsoleExitProgramOnClose(bool) {}
inline void setConsoleFont(const std::string&) {}
inline void setConsoleLocation(int, int) {}
inline void setConsoleOutputColor(const std::string&) {}
inline void setConsolePrintExceptions(bool) {}
inline void setConsoleSize(double, double) {}
inline void setConsoleWindowTitle(const std::string&) {}

#endif
