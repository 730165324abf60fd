// Stands in for the Stanford library's vector.h.

#ifndef STANFORD_STANDIN_VECTOR_H
#define STANFORD_STANDIN_VECTOR_H

#include <algorithm>
#include <deque>
#include <vector>

#include "stanford_collection.h"
#include "stanford_random.h"

namespace stanford_standin {

// std::vector<bool> packs its bits, and so cannot hand out a bool&.
template <typename T>
using Array = std::conditional_t<std::is_same_v<T, bool>, std::deque<T>, std::vector<T>>;

}  // namespace stanford_standin

template <typename T>
class Vector : public stanford_standin::Collection<Vector<T>, stanford_standin::Array<T>> {
public:
    Vector() = default;
    Vector(std::initializer_list<T> values) { this->items_.assign(values); }
    Vector(const std::vector<T>& values) { this->items_.assign(values.begin(), values.end()); }
    explicit Vector(int count, const T& value = T()) {
        if (count < 0) ::error("Vector: the size cannot be negative");
        this->items_.assign(static_cast<std::size_t>(count), value);
    }

    T& operator[](int index) { return this->items_[checked("Vector::operator []", index)]; }
    const T& operator[](int index) const {
        return this->items_[checked("Vector::operator []", index)];
    }
    const T& get(int index) const { return this->items_[checked("Vector::get", index)]; }
    void set(int index, const T& value) { this->items_[checked("Vector::set", index)] = value; }

    T& front() { return (*this)[0]; }
    T& back() { return (*this)[this->size() - 1]; }
    const T& front() const { return (*this)[0]; }
    const T& back() const { return (*this)[this->size() - 1]; }

    void add(const T& value) { this->items_.push_back(value); }
    void push_back(const T& value) { add(value); }
    void push_front(const T& value) { insert(0, value); }
    void insert(int index, const T& value) {
        stanford_standin::checkIndex("Vector::insert", index, this->size() + 1);
        this->items_.insert(this->begin() + index, value);
    }
    Vector& addAll(const Vector& other) {
        // By index, because `other` may be this very vector.
        for (int index = 0, count = other.size(); index < count; index++) add(other[index]);
        return *this;
    }
    void ensureCapacity(int) {}

    T remove(int index) {
        T value = std::move(this->items_[checked("Vector::remove", index)]);
        this->items_.erase(this->begin() + index);
        return value;
    }
    T removeFront() { return remove(0); }
    T removeBack() { return remove(this->size() - 1); }
    T pop_front() { return removeFront(); }
    T pop_back() { return removeBack(); }
    void removeValue(const T& value) {
        if (const int index = indexOf(value); index >= 0) remove(index);
    }

    bool contains(const T& value) const { return indexOf(value) >= 0; }
    int indexOf(const T& value) const {
        const auto found = std::find(this->begin(), this->end(), value);
        return found == this->end() ? -1 : static_cast<int>(found - this->begin());
    }
    int lastIndexOf(const T& value) const {
        int index = this->size() - 1;
        while (index >= 0 && !(get(index) == value)) index--;
        return index;
    }

    Vector subList(int start) const { return subList(start, this->size() - start); }
    Vector subList(int start, int length) const {
        stanford_standin::checkIndex("Vector::subList", start, this->size() + 1);
        stanford_standin::checkIndex("Vector::subList", length, this->size() - start + 1);
        Vector part;
        part.items_.assign(this->begin() + start, this->begin() + start + length);
        return part;
    }
    std::vector<T> toStlVector() const { return std::vector<T>(this->begin(), this->end()); }

    void sort() { std::sort(this->begin(), this->end()); }
    void reverse() { std::reverse(this->begin(), this->end()); }
    void shuffle() {
        for (int last = this->size() - 1; last > 0; last--) {
            const int other = static_cast<int>(stanford_standin::randomFraction() * (last + 1));
            std::swap((*this)[last], (*this)[other]);
        }
    }

    Vector& operator+=(const Vector& other) { return addAll(other); }
    Vector& operator+=(const T& value) {
        add(value);
        return *this;
    }
    // For `numbers += 1, 2, 3`.
    Vector& operator,(const T& value) { return *this += value; }
    Vector operator+(const Vector& other) const { return std::move(Vector(*this) += other); }
    Vector operator+(const T& value) const { return std::move(Vector(*this) += value); }

private:
    std::size_t checked(const char* member, int index) const {
        stanford_standin::checkIndex(member, index, this->size());
        return static_cast<std::size_t>(index);
    }
};

#endif
