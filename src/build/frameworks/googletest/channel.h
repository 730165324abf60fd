/* Writes events to descriptor 3, as one JSON object a line. */
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

namespace grader_tests {

const std::size_t MOST_BYTES = 4000;

inline std::string field(const char *name, const std::string &text) {
    std::string json = std::string(",\"") + name + "\":\"";
    for (const unsigned char byte : text.substr(0, MOST_BYTES)) {
        char escape[8];
        std::snprintf(escape, sizeof escape, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
        json += escape;
    }
    return json + '"';
}

inline void send(const char *event, const std::string &fields = "") {
    // A child that the student's code forked may come back into the framework.
    static const pid_t first_process = getpid();
    if (getpid() != first_process) _exit(0);
    const std::string line = std::string("{\"event\":\"") + event + '"' + fields + "}\n";
    for (std::size_t done = 0; done < line.size();) {
        const ssize_t count = write(3, line.data() + done, line.size() - done);
        if (count < 0 && errno != EINTR) _exit(1);
        done += count < 0 ? 0 : count;
    }
}

}  // namespace grader_tests
