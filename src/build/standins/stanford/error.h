// Stands in for the Stanford library's error.h.

#ifndef STANFORD_STANDIN_ERROR_H
#define STANFORD_STANDIN_ERROR_H

#include <exception>
#include <string>

#ifdef STANDIN_ERROR_TYPE
// A harness may name its own type, so that one catch also takes what the harness throws.
using ErrorException = STANDIN_ERROR_TYPE;
#else
class ErrorException : public std::exception {
public:
    ErrorException(const std::string& message) : message_(message) {}
    std::string getMessage() const { return message_; }
    const char* what() const noexcept override { return message_.c_str(); }

private:
    std::string message_;
};
#endif

[[noreturn]] inline void error(const std::string& message) { throw ErrorException(message); }

#endif
