#include "words.h"

#include <stdexcept>

std::vector<std::string> split_words(const std::string &text) {
    throw std::logic_error("not written yet");
}
