// Tells what sort of thing a type of C++ is.
//
// No header is included, since its names could clash with the student's, and reading it takes time.
// A library's type is known by its name instead. GCC allows `if constexpr` in a system header under
// C++11 too, and the rest keeps to that standard.

#include "calls.h"

namespace stanford_standin {
template <typename Self, typename Items>
class Collection;
}

namespace grader_calls {

template <typename T>
T&& instance();

template <typename T> struct Bare { using Type = T; };
template <typename T> struct Bare<const T> : Bare<T> {};
template <typename T> struct Bare<T&> : Bare<T> {};
template <typename T> struct Bare<T&&> : Bare<T> {};
template <typename T, grader_size N> struct Bare<const T[N]> { using Type = T[N]; };
template <typename T> using Plain = typename Bare<T>::Type;

template <typename A, typename B> struct Same { static constexpr bool value = false; };
template <typename A> struct Same<A, A> { static constexpr bool value = true; };

template <typename... T> struct Types {};
template <grader_size... N> struct Indices {};
template <grader_size Count, grader_size... N> struct Upto : Upto<Count - 1, Count - 1, N...> {};
template <grader_size... N> struct Upto<0, N...> { using Type = Indices<N...>; };

template <typename T>
constexpr const char* signature() { return __PRETTY_FUNCTION__; }

constexpr const char* after(const char* text, const char* start) {
    return !text || !*start ? text : *text == *start ? after(text + 1, start + 1) : nullptr;
}

constexpr const char* past(const char* text, char mark) {
    return *text == mark ? text + 1 : past(text + 1, mark);
}

// Past a namespace such as `__cxx11::`.
constexpr const char* pastInner(const char* name) {
    return after(name, "__cxx11::") || after(name, "__debug::") || after(name, "__1::")
               ? past(name, ':') + 1
               : name;
}

template <typename T>
constexpr const char* nameOf() { return past(signature<T>(), '=') + 1; }

// Null if the type is not in `std`.
template <typename T>
constexpr const char* nameInStd() { return pastInner(after(nameOf<T>(), "std::")); }

enum class Shape {
    Own, Unknown, Nothing, Bool, BitReference, Char, Integer, Float, Pointer, Array, FixedList,
    String, StringView, List, Span, Bag, Set, Map, Tuple, Optional, Variant, SmartPointer,
    Adapter, Stanford, Grid
};

constexpr Shape shapeInStd(const char* name) {
    return after(name, "basic_string<char>") || after(name, "basic_string<char,") ? Shape::String
         : after(name, "basic_string_view<char>") || after(name, "basic_string_view<char,") ? Shape::StringView
         : after(name, "vector<") || after(name, "deque<") ? Shape::List
         : after(name, "list<") || after(name, "forward_list<") ? Shape::List
         : after(name, "array<") ? Shape::FixedList
         : after(name, "span<") ? Shape::Span
         : after(name, "multiset<") || after(name, "unordered_multiset<") ? Shape::Bag
         : after(name, "priority_queue<") ? Shape::Bag
         : after(name, "set<") || after(name, "unordered_set<") ? Shape::Set
         : after(name, "map<") || after(name, "unordered_map<") ? Shape::Map
         : after(name, "stack<") || after(name, "queue<") ? Shape::Adapter
         : after(name, "pair<") || after(name, "tuple<") ? Shape::Tuple
         : after(name, "optional<") ? Shape::Optional
         : after(name, "variant<") ? Shape::Variant
         : after(name, "unique_ptr<") || after(name, "shared_ptr<") ? Shape::SmartPointer
         : after(name, "monostate") || after(name, "nullopt_t") ? Shape::Nothing
         : after(name, "_Bit_reference") ? Shape::BitReference
         : Shape::Unknown;
}

// False for a class inside a template, such as `std::vector<bool>::iterator`.
template <typename T>
constexpr bool endsInArguments() { return __PRETTY_FUNCTION__[sizeof __PRETTY_FUNCTION__ - 3] == '>'; }

template <typename T, typename Items>
Items* stanfordItems(const stanford_standin::Collection<T, Items>*);
template <typename T>
void* stanfordItems(...);

template <typename T>
constexpr auto isGrid(int) -> decltype(sizeof(typename T::StanfordRow), true) { return true; }
template <typename T>
constexpr bool isGrid(...) { return false; }

void takeInteger(long long);
template <typename T>
constexpr auto isInteger(int) -> decltype(takeInteger(instance<T>()), true) { return !__is_class(T); }
template <typename T>
constexpr bool isInteger(...) { return false; }

template <typename T>
constexpr Shape shapeOfClass() {
    return nameInStd<T>()
               ? (endsInArguments<T>() || shapeInStd(nameInStd<T>()) <= Shape::BitReference
                      ? shapeInStd(nameInStd<T>())
                      : Shape::Unknown)
         : after(nameOf<T>(), "__") ? Shape::Unknown
         : isGrid<T>(0) ? Shape::Grid
         : Same<decltype(stanfordItems<T>(static_cast<T*>(nullptr))), void*>::value ? Shape::Own
         : Shape::Stanford;
}

template <Shape S> struct Is { static constexpr Shape value = S; };

template <typename T, bool IsClass = __is_class(T) || __is_union(T)>
struct ShapeOf : Is<isInteger<T>(0) ? Shape::Integer : __is_enum(T) ? Shape::Own : Shape::Unknown> {};
template <typename T> struct ShapeOf<T, true> : Is<shapeOfClass<T>()> {};
template <typename T> struct ShapeOf<T*, false> : Is<Shape::Pointer> {};
template <typename T, grader_size N> struct ShapeOf<T[N], false> : Is<Shape::Array> {};
template <> struct ShapeOf<decltype(nullptr)> : Is<Shape::Nothing> {};
template <> struct ShapeOf<void> : Is<Shape::Unknown> {};
template <> struct ShapeOf<bool> : Is<Shape::Bool> {};
template <> struct ShapeOf<char> : Is<Shape::Char> {};
template <> struct ShapeOf<wchar_t> : Is<Shape::Unknown> {};
template <> struct ShapeOf<char16_t> : Is<Shape::Unknown> {};
template <> struct ShapeOf<char32_t> : Is<Shape::Unknown> {};
template <> struct ShapeOf<float> : Is<Shape::Float> {};
template <> struct ShapeOf<double> : Is<Shape::Float> {};
template <> struct ShapeOf<long double> : Is<Shape::Float> {};

template <typename T>
constexpr bool has(Shape shape) { return ShapeOf<T>::value == shape; }

template <typename T, bool IsEnum = __is_enum(T)> struct Underlying { using Type = T; };
template <typename T> struct Underlying<T, true> { using Type = __underlying_type(T); };

template <typename T> struct ArgumentsOf;
template <template <typename...> class Template, typename... T>
struct ArgumentsOf<Template<T...>> {
    using Type = Types<T...>;
    using Places = typename Upto<sizeof...(T)>::Type;
};

// Reaches the standard container that a stack, a queue or a Stanford collection keeps to itself.
template <typename T, Shape = ShapeOf<T>::value>
struct Inside : T {
    using Items = typename T::container_type;
    static Items& of(const T& outer) { return const_cast<T&>(outer).*&Inside::c; }
};

template <typename T>
struct Inside<T, Shape::Stanford> : T {
    using Items = Plain<decltype(*stanfordItems<T>(static_cast<T*>(nullptr)))>;
    static Items& of(const T& outer) { return const_cast<T&>(outer).*&Inside::items_; }
};

// Lets `get<0>(tuple)` be parsed before the library has declared it.
template <grader_size>
void get(Types<>);

}  // namespace grader_calls
