// Stands in for the Stanford library's stack.h.

#ifndef STANFORD_STANDIN_STACK_H
#define STANFORD_STANDIN_STACK_H

#include "vector.h"

// Lists its values from the bottom to the top.
template <typename T>
class Stack : public stanford_standin::Collection<Stack<T>, stanford_standin::Array<T>> {
public:
    Stack() = default;
    Stack(std::initializer_list<T> values) { this->items_.assign(values); }

    void push(const T& value) { this->items_.push_back(value); }
    void add(const T& value) { push(value); }

    T pop() {
        this->checkNotEmpty("Stack::pop");
        T value = std::move(this->items_.back());
        this->items_.pop_back();
        return value;
    }
    T remove() { return pop(); }

    T peek() const {
        this->checkNotEmpty("Stack::peek");
        return this->items_.back();
    }
    T& top() {
        this->checkNotEmpty("Stack::top");
        return this->items_.back();
    }
};

#endif
