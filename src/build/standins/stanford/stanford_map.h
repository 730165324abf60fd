// The interface of Map and HashMap, which differ only in the container beneath.

#ifndef STANFORD_STANDIN_BASIC_MAP_H
#define STANFORD_STANDIN_BASIC_MAP_H

#include "vector.h"

namespace stanford_standin {

template <typename Key, typename Value, typename Items>
class BasicMap : public Collection<BasicMap<Key, Value, Items>, Items> {
public:
    // A Stanford map iterates over its keys alone.
    struct iterator {
        using iterator_category = std::forward_iterator_tag;
        using value_type = Key;
        using difference_type = std::ptrdiff_t;
        using pointer = const Key*;
        using reference = const Key&;

        reference operator*() const { return entry->first; }
        pointer operator->() const { return &entry->first; }
        iterator operator++(int) { return {entry++}; }
        iterator& operator++() {
            ++entry;
            return *this;
        }
        bool operator==(const iterator& other) const { return entry == other.entry; }
        bool operator!=(const iterator& other) const { return entry != other.entry; }

        typename Items::const_iterator entry;
    };
    using const_iterator = iterator;

    BasicMap() = default;
    BasicMap(std::initializer_list<std::pair<const Key, Value>> entries) {
        for (const auto& entry : entries) put(entry.first, entry.second);
    }

    iterator begin() const { return {this->items_.begin()}; }
    iterator end() const { return {this->items_.end()}; }

    Value& operator[](const Key& key) { return this->items_[key]; }
    Value operator[](const Key& key) const { return get(key); }
    Value get(const Key& key) const {
        const auto found = this->items_.find(key);
        return found == this->items_.end() ? Value() : found->second;
    }
    bool containsKey(const Key& key) const { return this->items_.count(key) != 0; }

    void put(const Key& key, const Value& value) { this->items_.insert_or_assign(key, value); }
    void add(const Key& key, const Value& value) { put(key, value); }
    void remove(const Key& key) { this->items_.erase(key); }

    Key firstKey() const {
        this->checkNotEmpty("Map::firstKey");
        return *begin();
    }
    Key lastKey() const {
        this->checkNotEmpty("Map::lastKey");
        return *std::next(begin(), this->size() - 1);
    }
    Key front() const { return firstKey(); }
    Key back() const { return lastKey(); }

    Vector<Key> keys() const {
        Vector<Key> all;
        for (const auto& entry : this->items_) all.add(entry.first);
        return all;
    }
    Vector<Value> values() const {
        Vector<Value> all;
        for (const auto& entry : this->items_) all.add(entry.second);
        return all;
    }
    template <typename Function>
    void mapAll(Function function) const {
        for (const auto& entry : this->items_) function(entry.first, entry.second);
    }

    BasicMap& putAll(const BasicMap& other) {
        for (const auto& entry : other.items_) put(entry.first, entry.second);
        return *this;
    }
    BasicMap& addAll(const BasicMap& other) { return putAll(other); }
    BasicMap& removeAll(const BasicMap& other) { return keepOnly(other, false); }
    BasicMap& retainAll(const BasicMap& other) { return keepOnly(other, true); }

    BasicMap& operator+=(const BasicMap& other) { return putAll(other); }
    BasicMap& operator-=(const BasicMap& other) { return removeAll(other); }
    BasicMap& operator*=(const BasicMap& other) { return retainAll(other); }
    BasicMap operator+(const BasicMap& other) const { return std::move(BasicMap(*this) += other); }
    BasicMap operator-(const BasicMap& other) const { return std::move(BasicMap(*this) -= other); }
    BasicMap operator*(const BasicMap& other) const { return std::move(BasicMap(*this) *= other); }

private:
    // An entry is in the other map only if its value is the same there too.
    BasicMap& keepOnly(const BasicMap& other, bool ifInOther) {
        for (auto at = this->items_.begin(); at != this->items_.end();) {
            const bool isInOther = other.containsKey(at->first) && other[at->first] == at->second;
            at = isInOther == ifInOther ? std::next(at) : this->items_.erase(at);
        }
        return *this;
    }
};

}  // namespace stanford_standin

#endif
