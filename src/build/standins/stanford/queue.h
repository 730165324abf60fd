// Stands in for the Stanford library's queue.h.

#ifndef STANFORD_STANDIN_QUEUE_H
#define STANFORD_STANDIN_QUEUE_H

#include <deque>

#include "stanford_collection.h"

template <typename T>
class Queue : public stanford_standin::Collection<Queue<T>, std::deque<T>> {
public:
    Queue() = default;
    Queue(std::initializer_list<T> values) { this->items_.assign(values); }

    void enqueue(const T& value) { this->items_.push_back(value); }
    void add(const T& value) { enqueue(value); }

    T dequeue() {
        this->checkNotEmpty("Queue::dequeue");
        T value = std::move(this->items_.front());
        this->items_.pop_front();
        return value;
    }
    T remove() { return dequeue(); }

    const T& peek() const {
        this->checkNotEmpty("Queue::peek");
        return this->items_.front();
    }
    const T& front() const { return peek(); }
    const T& back() const {
        this->checkNotEmpty("Queue::back");
        return this->items_.back();
    }
};

#endif
