// Describes a parameter's type to the runtime, and makes the argument once it is known to fit.

#include "results.hpp"

namespace grader_calls {
struct Place { void* address; };
}

inline void* operator new(grader_size, grader_calls::Place place) { return place.address; }
inline void operator delete(void*, grader_calls::Place) {}

namespace grader_calls {

template <typename T>
T&& made(const grader_type* type, grader_value value) {
    return static_cast<T&&>(*static_cast<T*>(grader_make(type, value)));
}

inline grader_value itemAt(grader_value list, grader_size index) {
    return index ? grader_next(itemAt(list, index - 1)) : grader_first(list);
}

// Each has the `kind` and the `Parts` of a type that can be made, and a way to `construct` it.
template <typename T, Shape = ShapeOf<T>::value>
struct Maker {
    static constexpr grader_kind kind = GRADER_UNKNOWN;
    using Parts = Types<>;
};

template <typename T> constexpr bool canMake();

template <typename... T>
constexpr bool canMakeAll(Types<T...>) { return (canMake<Plain<T>>() && ...); }

template <typename T>
constexpr bool canMake() {
    return isScalar<T>() || has<T>(Shape::Pointer) ||
           (Maker<T>::kind != GRADER_UNKNOWN && canMakeAll(typename Maker<T>::Parts()));
}

template <grader_kind Kind, typename... T>
struct Made {
    static constexpr grader_kind kind = Kind;
    using Parts = Types<T...>;
};

// The runtime fills an array itself.
template <typename T>
struct Maker<T, Shape::Array> : Made<GRADER_ARRAY, typename ItemOf<T>::Type> {};

template <typename T>
struct Maker<T, Shape::FixedList> : Made<GRADER_ARRAY, typename T::value_type> {
    static void construct(const grader_type*, grader_value, void*) {}
};

template <typename T>
struct Maker<T, Shape::Nothing> : Made<GRADER_VOID> {
    static void construct(const grader_type*, grader_value, void*) {}
};

template <typename T, grader_kind Kind>
struct StringMaker : Made<Kind> {
    static void construct(const grader_type*, grader_value value, void* place) {
        grader_size length;
        const char* text = grader_text(value, &length);
        ::new (Place{place}) T(text, length);
    }
};
template <typename T> struct Maker<T, Shape::String> : StringMaker<T, GRADER_STRING> {};
template <typename T> struct Maker<T, Shape::StringView> : StringMaker<T, GRADER_STRING_VIEW> {};

template <typename T, grader_kind Kind, typename Item = typename T::value_type>
struct RangeMaker : Made<Kind, Item> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        Item* items = static_cast<Item*>(grader_make_items(type->parts[0], value));
        const grader_size count = grader_count(value);
        ::new (Place{place}) T(items, items + count);
        if (has<T>(Shape::Span)) return;
        for (grader_size at = 0; at < count; at++) items[at].~Item();
        grader_release(items);
    }
};
template <typename T> struct Maker<T, Shape::List> : RangeMaker<T, GRADER_LIST> {};
template <typename T> struct Maker<T, Shape::Bag> : RangeMaker<T, GRADER_LIST> {};
template <typename T> struct Maker<T, Shape::Set> : RangeMaker<T, GRADER_SET> {};
template <typename T>
struct Maker<T, Shape::Span> : RangeMaker<T, T::extent + 1 ? GRADER_UNKNOWN : GRADER_LIST> {};

template <typename T>
struct Maker<T, Shape::Map> : Made<GRADER_MAP, typename T::key_type, typename T::mapped_type> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        T& map = *::new (Place{place}) T();
        grader_value key = grader_first(value);
        for (grader_size left = grader_count(value) / 2; left > 0; left--) {
            const grader_value item = grader_next(key);
            map.emplace(made<typename T::key_type>(type->parts[0], key),
                        made<typename T::mapped_type>(type->parts[1], item));
            key = grader_next(item);
        }
    }
};

template <typename T, typename Items = typename Inside<T>::Items>
struct WrapperMaker : Maker<Items> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        Items& items = Inside<T>::of(*::new (Place{place}) T());
        items.~Items();
        Maker<Items>::construct(type, value, &items);
    }
};
template <typename T> struct Maker<T, Shape::Adapter> : WrapperMaker<T> {};
template <typename T> struct Maker<T, Shape::Stanford> : WrapperMaker<T> {};

template <typename T>
struct Maker<T, Shape::Grid> : Made<GRADER_GRID, typename T::StanfordRow> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        grader_value row = grader_first(value);
        T& grid = *::new (Place{place}) T(int(grader_count(value)), int(grader_count(row)));
        for (int at = 0; at < grid.numRows(); at++, row = grader_next(row)) {
            const auto cells = made<typename T::StanfordRow>(type->parts[0], row);
            for (int column = 0; column < grid.numCols(); column++) grid[at][column] = cells[column];
        }
    }
};

template <typename T>
struct Maker<T, Shape::Optional> : Made<GRADER_OPTIONAL, typename T::value_type> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        T& optional = *::new (Place{place}) T();
        if (*value != 'n') optional.emplace(made<Plain<typename T::value_type>>(type->parts[0], value));
    }
};

template <typename T, typename = typename ArgumentsOf<T>::Type, typename = typename ArgumentsOf<T>::Places>
struct PartsMaker;

template <typename T, typename... Part, grader_size... N>
struct PartsMaker<T, Types<Part...>, Indices<N...>>
    : Made<has<T>(Shape::Tuple) ? GRADER_TUPLE : GRADER_VARIANT, Part...> {
    static void construct(const grader_type* type, grader_value value, void* place) {
        if constexpr (has<T>(Shape::Tuple)) {
            ::new (Place{place}) T(*static_cast<Plain<Part>*>(grader_make(type->parts[N], itemAt(value, N)))...);
        } else {
            T& variant = *::new (Place{place}) T();
            const grader_size choice = grader_size(grader_best_choice(type, value));
            ((choice == N ? void(variant.template emplace<N>(made<Part>(type->parts[N], value))) : void()), ...);
        }
    }
};
template <typename T> struct Maker<T, Shape::Tuple> : PartsMaker<T> {};
template <typename T> struct Maker<T, Shape::Variant> : PartsMaker<T> {};

template <typename T> const grader_type* describeArgument();

template <typename... T>
void addParts([[gnu::unused]] grader_type* type, Types<T...>) {
    (grader_add_part(type, describeArgument<Plain<T>>(), "", 0), ...);
}

template <typename T>
const grader_type* describeArgument() {
    if constexpr (isScalar<T>()) {
        return describeResult<T>();
    } else if constexpr (!canMake<T>()) {
        return grader_new_type(GRADER_UNKNOWN, 0);
    } else if constexpr (!has<T>(Shape::Pointer)) {
        grader_type* type = grader_new_type(Maker<T>::kind, sizeof(T));
        grader_calls::addParts(type, typename Maker<T>::Parts());
        if constexpr (!has<T>(Shape::Array)) type->construct = Maker<T>::construct;
        return type;
    } else if constexpr (ItemOf<T>::isWhole) {
        return grader_pointer_to(describeArgument<typename ItemOf<T>::Type>(), ItemOf<T>::isReadOnly);
    } else {
        return grader_pointer_to(grader_new_type(GRADER_UNKNOWN, 0), 1);
    }
}

}  // namespace grader_calls
