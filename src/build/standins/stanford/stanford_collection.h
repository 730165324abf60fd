// What all the collection stand-ins share: size, iteration, comparison, hashing and printing.

#ifndef STANFORD_STANDIN_COLLECTION_H
#define STANFORD_STANDIN_COLLECTION_H

#include <initializer_list>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

#include "error.h"

template <typename T, typename = std::enable_if_t<std::is_scalar_v<T>>>
int hashCode(T value) {
    return static_cast<int>(std::hash<T>()(value) & 0x7fffffff);
}

inline int hashCode(const std::string& text) { return hashCode(std::hash<std::string>()(text)); }
inline int hashCode(const char* text) { return hashCode(std::string(text)); }

namespace stanford_standin {

// Lets a standard container find the hashCode that a student has written for a type.
struct Hash {
    template <typename T>
    std::size_t operator()(const T& value) const {
        return static_cast<std::size_t>(hashCode(value));
    }

    template <typename Key, typename Value>
    std::size_t operator()(const std::pair<const Key, Value>& entry) const {
        return (*this)(entry.first) * 31 + (*this)(entry.second);
    }
};

template <typename T>
void write(std::ostream& out, const T& value) {
    out << value;
}

inline void write(std::ostream& out, const std::string& text) { out << '"' << text << '"'; }

template <typename Key, typename Value>
void write(std::ostream& out, const std::pair<const Key, Value>& entry) {
    stanford_standin::write(out, entry.first);
    out << ':';
    stanford_standin::write(out, entry.second);
}

[[noreturn]] inline void refuseIndex(const char* member, int index, int count) {
    ::error(std::string(member) + ": index of " + std::to_string(index) +
            " is outside of valid range [0.." + std::to_string(count - 1) + "]");
}

inline void checkIndex(const char* member, int index, int count) {
    if (index < 0 || index >= count) refuseIndex(member, index, count);
}

// Equal hash tables can list their items in different orders, so that order must not be hashed.
template <typename Items, typename = void>
inline constexpr bool isUnordered = false;
template <typename Items>
inline constexpr bool isUnordered<Items, std::void_t<typename Items::hasher>> = true;

// The base of the collection `Self`, which keeps its contents in the standard container `Items`.
template <typename Self, typename Items>
class Collection {
public:
    using value_type = typename Items::value_type;
    using iterator = typename Items::iterator;
    using const_iterator = typename Items::const_iterator;

    int size() const { return static_cast<int>(items_.size()); }
    bool isEmpty() const { return items_.empty(); }
    void clear() { items_.clear(); }
    bool equals(const Self& other) const { return items_ == other.items_; }

    iterator begin() { return items_.begin(); }
    iterator end() { return items_.end(); }
    const_iterator begin() const { return items_.begin(); }
    const_iterator end() const { return items_.end(); }

    template <typename Function>
    void mapAll(Function function) const {
        for (const auto& item : items_) function(item);
    }

    std::string toString() const {
        std::ostringstream text;
        text << static_cast<const Self&>(*this);
        return text.str();
    }

    friend bool operator==(const Self& a, const Self& b) { return a.items_ == b.items_; }
    friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }
    friend bool operator<(const Self& a, const Self& b) { return a.items_ < b.items_; }
    friend bool operator>(const Self& a, const Self& b) { return b < a; }
    friend bool operator<=(const Self& a, const Self& b) { return !(b < a); }
    friend bool operator>=(const Self& a, const Self& b) { return !(a < b); }

    friend int hashCode(const Self& collection) {
        std::size_t code = 0;
        for (const auto& item : collection.items_) {
            code = code * (isUnordered<Items> ? 1 : 31) + Hash()(item);
        }
        return ::hashCode(code);
    }

    friend std::ostream& operator<<(std::ostream& out, const Self& collection) {
        const char* separator = "";
        out << '{';
        for (const auto& item : collection.items_) {
            out << std::exchange(separator, ", ");
            stanford_standin::write(out, item);
        }
        return out << '}';
    }

protected:
    void checkNotEmpty(const char* member) const {
        if (isEmpty()) ::error(std::string(member) + ": the collection is empty");
    }

    Items items_;
};

}  // namespace stanford_standin

#endif
