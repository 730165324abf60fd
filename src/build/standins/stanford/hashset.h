// Stands in for the Stanford library's hashset.h.

#ifndef STANFORD_STANDIN_HASHSET_H
#define STANFORD_STANDIN_HASHSET_H

#include <unordered_set>

#include "stanford_set.h"

template <typename T>
using HashSet = stanford_standin::BasicSet<T, std::unordered_set<T, stanford_standin::Hash>>;

#endif
