// Stands in for the Stanford library's simpio.h.

#ifndef STANFORD_STANDIN_SIMPIO_H
#define STANFORD_STANDIN_SIMPIO_H

#include <iostream>
#include <string>

#include "error.h"
#include "stanford_parse.h"

namespace stanford_standin {

inline bool promptForLine(const std::string& prompt, std::string& line) {
    std::cout << prompt << (prompt.empty() || prompt.back() == ' ' ? "" : " ") << std::flush;
    line.clear();
    const bool wasRead = static_cast<bool>(std::getline(std::cin, line));
    if (!line.empty() && line.back() == '\r') line.pop_back();
    return wasRead;
}

// Asks until `accept` takes the line. At the end of the input it throws, rather than ask for ever.
template <typename Accept>
void askUntil(const std::string& prompt, const std::string& reprompt, const char* usualReprompt,
              Accept accept) {
    for (std::string line; promptForLine(prompt, line);) {
        if (accept(line)) return;
        std::cout << (reprompt.empty() ? usualReprompt : reprompt) << std::endl;
    }
    ::error("the input ended before a valid answer");
}

template <typename Number, typename Ask>
Number askBetween(Number low, Number high, Ask ask) {
    for (;;) {
        const Number number = ask();
        if (number >= low && number <= high) return number;
        std::cout << "Please type a value between " << low << " and " << high << '.' << std::endl;
    }
}

}  // namespace stanford_standin

inline void getLine(const std::string& prompt, std::string& line) {
    stanford_standin::promptForLine(prompt, line);
}

inline std::string getLine(const std::string& prompt = "") {
    std::string line;
    stanford_standin::promptForLine(prompt, line);
    return line;
}

inline int getInteger(const std::string& prompt = "", const std::string& reprompt = "") {
    int number = 0;
    const auto accept = [&](const std::string& line) {
        return stanford_standin::parseInteger(line, 10, number);
    };
    stanford_standin::askUntil(prompt, reprompt, "Illegal integer format. Try again.", accept);
    return number;
}

inline double getReal(const std::string& prompt = "", const std::string& reprompt = "") {
    double number = 0;
    const auto accept = [&](const std::string& line) {
        return stanford_standin::parseReal(line, number);
    };
    stanford_standin::askUntil(prompt, reprompt, "Illegal numeric format. Try again.", accept);
    return number;
}

inline double getDouble(const std::string& prompt = "", const std::string& reprompt = "") {
    return getReal(prompt, reprompt);
}

inline int getIntegerBetween(const std::string& prompt, int low, int high) {
    return stanford_standin::askBetween(low, high, [&] { return getInteger(prompt); });
}

inline double getRealBetween(const std::string& prompt, double low, double high) {
    return stanford_standin::askBetween(low, high, [&] { return getReal(prompt); });
}

inline char getChar(const std::string& prompt = "", const std::string& reprompt = "") {
    char symbol = 0;
    const auto accept = [&](const std::string& line) {
        symbol = line[0];
        return line.size() == 1;
    };
    stanford_standin::askUntil(prompt, reprompt, "Please type a single character.", accept);
    return symbol;
}

inline bool getYesOrNo(const std::string& prompt = "", const std::string& reprompt = "",
                       const std::string& defaultAnswer = "") {
    bool isYes = false;
    const auto accept = [&](const std::string& line) {
        const char initial = (line.empty() ? defaultAnswer : line)[0];
        isYes = initial == 'y' || initial == 'Y';
        return isYes || initial == 'n' || initial == 'N';
    };
    stanford_standin::askUntil(prompt, reprompt, "Please answer yes or no.", accept);
    return isYes;
}

#endif
