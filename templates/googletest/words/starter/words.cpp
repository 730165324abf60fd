#include "words.h"

std::vector<std::string> split_words(const std::string &text) {
    return {text};
}
