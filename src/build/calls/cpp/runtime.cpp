// The part of the runtime that only C++ needs: its streams and its exceptions.

#include <cxxabi.h>

#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "calls.h"
#include "language.h"

namespace {

constexpr std::size_t mostMessageBytes = 4000;

// `out_of_range` for `std::out_of_range`, and `Empty` for `Stack<int>::Empty`.
std::string simpleName(const std::type_info& type) {
    if (type == typeid(std::string) || type == typeid(const char*) || type == typeid(char*)) {
        return "string";
    }
    const char* whole = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    std::string name;
    int depth = 0;
    for (const char symbol : std::string_view(whole ? whole : type.name())) {
        depth += symbol == '<' || symbol == '[';
        if (depth == 0) name = symbol == ':' ? "" : name + symbol;
        depth -= symbol == '>' || symbol == ']';
    }
    return name;
}

template <typename Exception>
void addIfCaught(std::vector<std::string>& names) {
    try {
        throw;
    } catch (const Exception&) {
        names.push_back(simpleName(typeid(Exception)));
    } catch (...) {
    }
}

void addNames(const std::type_info& type, std::vector<std::string>& names) {
    names.push_back(simpleName(type));
#ifdef __GLIBCXX__
    if (const auto* single = dynamic_cast<const abi::__si_class_type_info*>(&type)) {
        addNames(*single->__base_type, names);
    } else if (const auto* many = dynamic_cast<const abi::__vmi_class_type_info*>(&type)) {
        const abi::__base_class_type_info* bases = many->__base_info;
        for (unsigned at = 0; at < many->__base_count; at++) {
            if (bases[at].__is_public_p()) addNames(*bases[at].__base_type, names);
        }
    }
#else
    // Other libraries do not show a class's bases.
    addIfCaught<std::invalid_argument>(names);
    addIfCaught<std::out_of_range>(names);
    addIfCaught<std::logic_error>(names);
    addIfCaught<std::runtime_error>(names);
    addIfCaught<std::exception>(names);
#endif
}

std::string currentMessage() {
    try {
        throw;
    } catch (const std::exception& exception) {
        const char* text = exception.what();
        return text ? text : "";
    } catch (const std::string& text) {
        return text;
    } catch (const char* text) {
        return text ? text : "";
    } catch (int number) {
        return std::to_string(number);
    } catch (...) {
        return "";
    }
}

[[noreturn]] void replyWithException(const char* word) {
    std::vector<std::string> names;
    if (const std::type_info* type = abi::__cxa_current_exception_type()) addNames(*type, names);
    const std::string message = currentMessage();
    grader_start_reply(word);
    grader_put_mark('[');
    for (const std::string& name : names) grader_put_message(name.data(), name.size());
    grader_put_mark(']');
    grader_put_message(message.data(), std::min(message.size(), mostMessageBytes));
    grader_put_message("", 0);
    grader_finish();
}

std::terminate_handler usualTerminate;

void replyToFailedConstructor() {
    if (std::current_exception()) replyWithException("load-failed");
    usualTerminate();
}

__attribute__((constructor(102))) void watchConstructors() {
    static const std::ios_base::Init streams;
    usualTerminate = std::set_terminate(replyToFailedConstructor);
}

}  // namespace

void grader_cpp_flush() {
    // Not `flush`, which may be set to throw, and does nothing on a stream that has failed.
    for (std::ostream* stream : {&std::cout, &std::cerr, &std::clog}) {
        if (stream->rdbuf()) stream->rdbuf()->pubsync();
    }
    if (std::wcout.rdbuf()) std::wcout.rdbuf()->pubsync();
}

void grader_cpp_run() {
    if (std::get_terminate() == replyToFailedConstructor) std::set_terminate(usualTerminate);
    try {
        std::cin.clear();
        grader_run();
    } catch (...) {
        replyWithException(grader_is_in_setup() ? "setup-raised" : "raised");
    }
}
