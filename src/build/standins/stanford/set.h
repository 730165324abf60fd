// Stands in for the Stanford library's set.h.

#ifndef STANFORD_STANDIN_SET_H
#define STANFORD_STANDIN_SET_H

#include <set>

#include "stanford_set.h"

template <typename T>
using Set = stanford_standin::BasicSet<T, std::set<T>>;

#endif
