/* Lets `throw exception("text")` build. Only Microsoft's std::exception takes a message. */

#if defined(__cplusplus) && !defined(WINDOWS_STANDIN_MSVC_EXCEPTION_H)
#define WINDOWS_STANDIN_MSVC_EXCEPTION_H

// These come first because they declare constructors that the macro would rewrite.
#include <exception>
#include <string>

class msvc_exception : public std::exception {
public:
    explicit msvc_exception(const std::string& message, int = 0) : message_(message) {}
    msvc_exception(const std::exception& other) : message_(other.what()) {}
    const char* what() const noexcept override { return message_.c_str(); }

private:
    std::string message_;
};

// For `std::exception("text")`.
namespace std {
using ::msvc_exception;
}

// With no arguments the name is left alone, so that `Mine() : exception() {}` still names a base.
#define MSVC_FIRST_NAME(name, ...) name
#define exception(...) MSVC_FIRST_NAME(__VA_OPT__(msvc_exception, ) exception, )(__VA_ARGS__)

#endif
