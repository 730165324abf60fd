// Reads numbers for strlib.h and simpio.h. White space may surround a number, and nothing else.

#ifndef STANFORD_STANDIN_PARSE_H
#define STANFORD_STANDIN_PARSE_H

#include <cerrno>
#include <cstdlib>
#include <string>

namespace stanford_standin {

inline constexpr char kWhiteSpace[] = " \t\n\v\f\r";

inline bool isAllRead(const std::string& text, const char* end) {
    const auto length = static_cast<std::size_t>(end - text.c_str());
    return length > 0 && text.find_first_not_of(kWhiteSpace, length) == std::string::npos;
}

template <typename Integer>
bool parseInteger(const std::string& text, int radix, Integer& number) {
    char* end = nullptr;
    errno = 0;
    const long long wide = std::strtoll(text.c_str(), &end, radix);
    number = static_cast<Integer>(wide);
    return errno == 0 && number == wide && isAllRead(text, end);
}

inline bool parseReal(const std::string& text, double& number) {
    char* end = nullptr;
    number = std::strtod(text.c_str(), &end);
    // strtod also reads "inf", "nan" and hexadecimal.
    return isAllRead(text, end) && text.find_first_of("nNxX") == std::string::npos;
}

}  // namespace stanford_standin

#endif
