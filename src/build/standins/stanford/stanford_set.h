// The interface of Set and HashSet, which differ only in the container beneath.

#ifndef STANFORD_STANDIN_BASIC_SET_H
#define STANFORD_STANDIN_BASIC_SET_H

#include "stanford_collection.h"

namespace stanford_standin {

template <typename T, typename Items>
class BasicSet : public Collection<BasicSet<T, Items>, Items> {
public:
    BasicSet() = default;
    BasicSet(std::initializer_list<T> values) { this->items_.insert(values); }

    void add(const T& value) { this->items_.insert(value); }
    void insert(const T& value) { add(value); }
    void remove(const T& value) { this->items_.erase(value); }
    bool contains(const T& value) const { return this->items_.count(value) != 0; }

    T first() const {
        this->checkNotEmpty("Set::first");
        return *this->begin();
    }
    T last() const {
        this->checkNotEmpty("Set::last");
        return *std::next(this->begin(), this->size() - 1);
    }
    T front() const { return first(); }
    T back() const { return last(); }

    bool containsAll(const BasicSet& other) const { return other.isSubsetOf(*this); }
    bool isSupersetOf(const BasicSet& other) const { return other.isSubsetOf(*this); }
    bool isSubsetOf(const BasicSet& other) const {
        for (const T& value : *this) {
            if (!other.contains(value)) return false;
        }
        return true;
    }

    BasicSet& addAll(const BasicSet& other) {
        for (const T& value : other) add(value);
        return *this;
    }
    BasicSet& removeAll(const BasicSet& other) { return keepOnly(other, false); }
    BasicSet& retainAll(const BasicSet& other) { return keepOnly(other, true); }
    BasicSet& unionWith(const BasicSet& other) { return addAll(other); }
    BasicSet& difference(const BasicSet& other) { return removeAll(other); }
    BasicSet& intersect(const BasicSet& other) { return retainAll(other); }

    BasicSet& operator+=(const BasicSet& other) { return addAll(other); }
    BasicSet& operator-=(const BasicSet& other) { return removeAll(other); }
    BasicSet& operator*=(const BasicSet& other) { return retainAll(other); }
    BasicSet& operator+=(const T& value) {
        add(value);
        commaRemoves_ = false;
        return *this;
    }
    BasicSet& operator-=(const T& value) {
        remove(value);
        commaRemoves_ = true;
        return *this;
    }
    // For `digits += 1, 2, 3` and `digits -= 1, 2, 3`.
    BasicSet& operator,(const T& value) { return commaRemoves_ ? *this -= value : *this += value; }

    BasicSet operator+(const BasicSet& other) const { return std::move(BasicSet(*this) += other); }
    BasicSet operator-(const BasicSet& other) const { return std::move(BasicSet(*this) -= other); }
    BasicSet operator*(const BasicSet& other) const { return std::move(BasicSet(*this) *= other); }
    BasicSet operator+(const T& value) const { return std::move(BasicSet(*this) += value); }
    BasicSet operator-(const T& value) const { return std::move(BasicSet(*this) -= value); }

private:
    BasicSet& keepOnly(const BasicSet& other, bool ifInOther) {
        for (auto at = this->begin(); at != this->end();) {
            at = other.contains(*at) == ifInOther ? std::next(at) : this->items_.erase(at);
        }
        return *this;
    }

    bool commaRemoves_ = false;
};

}  // namespace stanford_standin

#endif
