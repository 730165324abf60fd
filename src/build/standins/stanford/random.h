// Stands in for the Stanford library's random.h.

#ifndef STANFORD_STANDIN_RANDOM_H
#define STANFORD_STANDIN_RANDOM_H

#include <iterator>

#include "error.h"
#include "stanford_random.h"

inline void setRandomSeed(int seed) {
    // Gets the automatic seeding out of the way, or it would undo this one.
    stanford_standin::randomFraction();
    std::srand(static_cast<unsigned>(seed));
}

inline double randomReal(double low, double high) {
    return low + stanford_standin::randomFraction() * (high - low);
}

// Both ends are included.
inline int randomInteger(int low, int high) {
    if (low > high) ::error("randomInteger: low cannot be greater than high");
    return static_cast<int>(low + static_cast<long long>(randomReal(0, 1.0 + high - low)));
}

inline bool randomChance(double probability) { return randomReal(0, 1) < probability; }
inline bool randomBool() { return randomChance(0.5); }

template <typename Collection>
auto randomElement(const Collection& collection) {
    if (collection.isEmpty()) ::error("randomElement: the collection is empty");
    return *std::next(collection.begin(), randomInteger(0, collection.size() - 1));
}

#endif
