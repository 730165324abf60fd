// Reads a result of C++'s, by its real data and with no operator of the student's.

#include "shapes.hpp"

namespace grader_calls {

template <typename T> void put(const T& value);

template <typename T>
void putAt(const void* place) { grader_calls::put(*static_cast<const T*>(place)); }

template <typename T>
constexpr grader_kind scalarKind() {
    return has<T>(Shape::Bool) ? GRADER_BOOL
         : has<T>(Shape::Char) ? GRADER_CHAR
         : has<T>(Shape::Float) ? GRADER_FLOAT
         : typename Underlying<T>::Type(-1) < typename Underlying<T>::Type(0) ? GRADER_SIGNED
         : GRADER_UNSIGNED;
}

template <typename T>
constexpr bool isScalar() {
    return has<T>(Shape::Bool) || has<T>(Shape::Char) || has<T>(Shape::Integer) || has<T>(Shape::Float);
}

template <typename T>
constexpr auto sizeOf(int) -> decltype(sizeof(T)) { return sizeof(T); }
template <typename T>
constexpr grader_size sizeOf(...) { return 0; }

template <typename T> struct ItemOf;
template <typename T> struct ItemOf<T*> {
    using Type = Plain<T>;
    static constexpr bool isReadOnly = Same<T, const T>::value;
    // Not `void`, a function, or a class that is only declared.
    static constexpr bool isWhole = sizeOf<T>(0) > 0 && !has<Plain<T>>(Shape::Unknown);
};
template <typename T, grader_size N> struct ItemOf<T[N]> { using Type = Plain<T>; };

template <typename T>
const grader_type* describeResult() {
    static grader_type* type;
    if (type) return type;
    if constexpr (isScalar<T>()) {
        type = grader_new_type(scalarKind<T>(), sizeof(T));
    } else if constexpr (has<T>(Shape::Array)) {
        type = grader_array_of(describeResult<typename ItemOf<T>::Type>(), sizeof(T));
    } else if constexpr (!has<T>(Shape::Pointer)) {
        type = grader_new_type(GRADER_UNKNOWN, sizeof(T));
        type->put = putAt<T>;
    } else if constexpr (ItemOf<T>::isWhole) {
        type = grader_pointer_to(describeResult<typename ItemOf<T>::Type>(), 0);
    } else {
        type = grader_pointer_to(grader_new_type(GRADER_UNKNOWN, 0), 0);
    }
    return type;
}

template <typename T, grader_size... N>
void putFields(const T& tuple, Indices<N...>) {
    grader_put_mark('(');
    (grader_calls::put(get<N>(tuple)), ...);
    grader_put_mark(')');
}

template <typename T, grader_size... N>
void putChoice(const T& variant, Indices<N...>) {
    ((variant.index() == N ? grader_calls::put(get<N>(variant)) : void()), ...);
    if (variant.valueless_by_exception()) grader_put_mark('n');
}

template <typename T>
void put(const T& value) {
    if constexpr (isScalar<T>() || has<T>(Shape::Pointer) || has<T>(Shape::Array)) {
        grader_put(describeResult<T>(), &value);
    } else if constexpr (has<T>(Shape::Nothing)) {
        grader_put_mark('n');
    } else if constexpr (has<T>(Shape::BitReference)) {
        grader_put_mark(value ? 't' : 'f');
    } else if constexpr (has<T>(Shape::String) || has<T>(Shape::StringView)) {
        grader_put_string(value.data(), value.size());
    } else if constexpr (has<T>(Shape::List) || has<T>(Shape::FixedList) || has<T>(Shape::Span) ||
                         has<T>(Shape::Set)) {
        grader_put_mark(has<T>(Shape::Set) ? '<' : '[');
        for (const auto& item : value) grader_calls::put(item);
        grader_put_mark(has<T>(Shape::Set) ? '>' : ']');
    } else if constexpr (has<T>(Shape::Map)) {
        grader_put_mark('{');
        for (const auto& entry : value) grader_calls::put(entry.first), grader_calls::put(entry.second);
        grader_put_mark('}');
    } else if constexpr (has<T>(Shape::Grid)) {
        grader_put_mark('[');
        for (int row = 0; row < value.numRows(); row++) {
            grader_put_mark('[');
            for (int column = 0; column < value.numCols(); column++) grader_calls::put(value[row][column]);
            grader_put_mark(']');
        }
        grader_put_mark(']');
    } else if constexpr (has<T>(Shape::Adapter) || has<T>(Shape::Stanford)) {
        grader_calls::put(Inside<T>::of(value));
    } else if constexpr (has<T>(Shape::Tuple)) {
        grader_calls::putFields(value, typename ArgumentsOf<T>::Places());
    } else if constexpr (has<T>(Shape::Variant)) {
        grader_calls::putChoice(value, typename ArgumentsOf<T>::Places());
    } else if constexpr (has<T>(Shape::Optional)) {
        value.has_value() ? grader_calls::put(*value) : grader_put_mark('n');
    } else if constexpr (has<T>(Shape::SmartPointer)) {
        value.get() ? grader_refuse_result(signature<T>()) : grader_put_mark('n');
    } else if constexpr (has<T>(Shape::Own)) {
        grader_put_other(signature<T>());
    } else {
        grader_refuse_result(signature<T>());
    }
}

// In `Result(), f()` the value goes to the reply. If `f` is void, the comma is the ordinary one.
struct Result {
    template <typename T>
    void operator,(const T& value) const {
        grader_return(describeResult<T>(), __builtin_addressof(value));
    }
};

}  // namespace grader_calls
