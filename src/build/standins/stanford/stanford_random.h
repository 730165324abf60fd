// The source of randomness behind random.h and Vector::shuffle.

#ifndef STANFORD_STANDIN_RANDOM_SOURCE_H
#define STANFORD_STANDIN_RANDOM_SOURCE_H

#include <cstdlib>
#include <ctime>

namespace stanford_standin {

// Returns a number from 0 up to, but not including, 1. The first call seeds std::rand, as the
// real library's does, but from a clock fine enough that runs in one second differ.
inline double randomFraction() {
    [[maybe_unused]] static const bool isSeeded = [] {
        std::timespec now{};
        std::timespec_get(&now, TIME_UTC);
        std::srand(static_cast<unsigned>(now.tv_sec ^ now.tv_nsec));
        return true;
    }();
    return std::rand() / (RAND_MAX + 1.0);
}

}  // namespace stanford_standin

#endif
