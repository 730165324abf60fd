// Stands in for the Stanford library's map.h.

#ifndef STANFORD_STANDIN_MAP_H
#define STANFORD_STANDIN_MAP_H

#include <map>

#include "stanford_map.h"

template <typename Key, typename Value>
using Map = stanford_standin::BasicMap<Key, Value, std::map<Key, Value>>;

#endif
