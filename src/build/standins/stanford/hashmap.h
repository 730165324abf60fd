// Stands in for the Stanford library's hashmap.h.

#ifndef STANFORD_STANDIN_HASHMAP_H
#define STANFORD_STANDIN_HASHMAP_H

#include <unordered_map>

#include "stanford_map.h"

template <typename Key, typename Value>
using HashMap =
    stanford_standin::BasicMap<Key, Value, std::unordered_map<Key, Value, stanford_standin::Hash>>;

#endif
