// Stands in for the Stanford library's strlib.h.

#ifndef STANFORD_STANDIN_STRLIB_H
#define STANFORD_STANDIN_STRLIB_H

#include <cctype>
#include <cstdio>
#include <string>

#include "error.h"
#include "stanford_parse.h"
#include "vector.h"

// The submission, or the harness that it is built with, may supply these two itself.
#if !defined(OWN_stringToInteger) && !defined(STANDIN_OMIT_INTEGER_CONVERSIONS)
inline int stringToInteger(const std::string& text, int radix = 10) {
    int number = 0;
    if (!stanford_standin::parseInteger(text, radix, number)) {
        ::error("stringToInteger: \"" + text + "\" is not a number that fits in an int");
    }
    return number;
}
#endif

#if !defined(OWN_integerToString) && !defined(STANDIN_OMIT_INTEGER_CONVERSIONS)
inline std::string integerToString(int number) { return std::to_string(number); }
#endif

inline long stringToLong(const std::string& text, int radix = 10) {
    long number = 0;
    if (!stanford_standin::parseInteger(text, radix, number)) {
        ::error("stringToLong: \"" + text + "\" is not a number that fits in a long");
    }
    return number;
}

inline double stringToReal(const std::string& text) {
    double number = 0;
    if (!stanford_standin::parseReal(text, number)) {
        ::error("stringToReal: \"" + text + "\" is not a number");
    }
    return number;
}

inline bool stringIsInteger(const std::string& text, int radix = 10) {
    int number = 0;
    return stanford_standin::parseInteger(text, radix, number);
}

inline bool stringIsLong(const std::string& text, int radix = 10) {
    long number = 0;
    return stanford_standin::parseInteger(text, radix, number);
}

inline bool stringIsReal(const std::string& text) {
    double number = 0;
    return stanford_standin::parseReal(text, number);
}

inline std::string realToString(double number) {
    char text[32];
    std::snprintf(text, sizeof text, "%G", number);
    return text;
}

inline double stringToDouble(const std::string& text) { return stringToReal(text); }
inline bool stringIsDouble(const std::string& text) { return stringIsReal(text); }
inline std::string doubleToString(double number) { return realToString(number); }
inline std::string longToString(long number) { return std::to_string(number); }
inline std::string boolToString(bool value) { return value ? "true" : "false"; }
inline std::string charToString(char symbol) { return std::string(1, symbol); }

inline int charToInteger(char symbol) {
    if (symbol < '0' || symbol > '9') ::error("charToInteger: the character is not a digit");
    return symbol - '0';
}

inline char integerToChar(int digit) {
    if (digit < 0 || digit > 9) ::error("integerToChar: the number is not from 0 to 9");
    return static_cast<char>('0' + digit);
}

inline std::string trimStart(std::string text) {
    return text.erase(0, text.find_first_not_of(stanford_standin::kWhiteSpace));
}

inline std::string trimEnd(std::string text) {
    return text.erase(text.find_last_not_of(stanford_standin::kWhiteSpace) + 1);
}

inline std::string trim(const std::string& text) { return trimStart(trimEnd(text)); }
inline void trimInPlace(std::string& text) { text = trim(text); }

inline char stringToChar(const std::string& text) {
    const std::string trimmed = trim(text);
    if (trimmed.size() != 1) ::error("stringToChar: \"" + text + "\" is not one character");
    return trimmed[0];
}

inline bool stringToBool(const std::string& text) {
    const std::string trimmed = trim(text);
    if (trimmed != "true" && trimmed != "false") {
        ::error("stringToBool: \"" + text + "\" is neither true nor false");
    }
    return trimmed == "true";
}

inline char toUpperCase(char symbol) {
    return static_cast<char>(std::toupper(static_cast<unsigned char>(symbol)));
}

inline char toLowerCase(char symbol) {
    return static_cast<char>(std::tolower(static_cast<unsigned char>(symbol)));
}

inline void toUpperCaseInPlace(std::string& text) {
    for (char& symbol : text) symbol = toUpperCase(symbol);
}

inline void toLowerCaseInPlace(std::string& text) {
    for (char& symbol : text) symbol = toLowerCase(symbol);
}

inline std::string toUpperCase(std::string text) {
    toUpperCaseInPlace(text);
    return text;
}

inline std::string toLowerCase(std::string text) {
    toLowerCaseInPlace(text);
    return text;
}

inline bool equalsIgnoreCase(const std::string& a, const std::string& b) {
    return toLowerCase(a) == toLowerCase(b);
}

// In the searches below, `Part` is a string or a single character.

template <typename Part>
bool startsWith(const std::string& text, const Part& prefix) {
    return text.rfind(prefix, 0) == 0;
}

template <typename Part>
bool endsWith(const std::string& text, const Part& suffix) {
    const std::size_t length = (std::string() + suffix).size();
    return length <= text.size() && text.find(suffix, text.size() - length) != std::string::npos;
}

template <typename Part>
int stringIndexOf(const std::string& text, const Part& part, int start = 0) {
    return static_cast<int>(text.find(part, static_cast<std::size_t>(start)));
}

template <typename Part>
int stringLastIndexOf(const std::string& text, const Part& part, int start = -1) {
    return static_cast<int>(text.rfind(part, static_cast<std::size_t>(start)));
}

template <typename Part>
bool stringContains(const std::string& text, const Part& part) {
    return text.find(part) != std::string::npos;
}

// Returns how many were replaced. A negative limit means all.
template <typename Part, typename Replacement>
int stringReplaceInPlace(std::string& text, const Part& part, const Replacement& replacement,
                         int limit = -1) {
    const std::string from = std::string() + part, to = std::string() + replacement;
    int count = 0;
    std::size_t at = from.empty() ? std::string::npos : text.find(from);
    for (; at != std::string::npos && count != limit; count++) {
        text.replace(at, from.size(), to);
        at = text.find(from, at + to.size());
    }
    return count;
}

template <typename Part, typename Replacement>
std::string stringReplace(std::string text, const Part& part, const Replacement& replacement,
                          int limit = -1) {
    stringReplaceInPlace(text, part, replacement, limit);
    return text;
}

// A delimiter at the very end does not start another, empty, piece.
template <typename Part>
Vector<std::string> stringSplit(const std::string& text, const Part& delimiter, int limit = -1) {
    const std::size_t length = (std::string() + delimiter).size();
    if (length == 0) ::error("stringSplit: the delimiter is empty");
    Vector<std::string> pieces;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t found =
            pieces.size() == limit ? std::string::npos : text.find(delimiter, start);
        const std::size_t end = found == std::string::npos ? text.size() : found;
        pieces.add(text.substr(start, end - start));
        start = end + length;
    }
    return pieces;
}

template <typename Part = std::string>
std::string stringJoin(const Vector<std::string>& pieces, const Part& delimiter = Part()) {
    std::string text;
    for (int index = 0; index < pieces.size(); index++) {
        if (index > 0) text += delimiter;
        text += pieces[index];
    }
    return text;
}

#endif
