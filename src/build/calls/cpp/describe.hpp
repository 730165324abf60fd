// Describes a function of C++'s to the runtime.
//
// `Glue` is a struct that is written for the function. Its `grader_call` calls it by name, so that
// default arguments work, and with just the types of its parameters, so that no overload is taken.

#include "arguments.hpp"

namespace grader_calls {

// The student's macros may redefine the keywords.
using Int = int;
using Long = long long;
using Double = double;

struct Names {
    const char* name;
    const char* text;
};

// Each returns what to give `grader_call` first: null for a function, and an object for a method.
template <typename Class>
struct Static {
    static constexpr bool isMethod = false;
    static Class* self() { return nullptr; }
};

template <typename Class>
struct Method {
    static constexpr bool isMethod = true;
    // A large one would not fit on the stack.
    static Class& self() { return *::new Class(); }
};

template <typename Glue, typename Self, typename... Parameter>
struct Caller {
    template <typename G = Glue>
    static auto test(int) -> Types<decltype(G::grader_call(Self::self(), instance<Parameter>()...))>;
    static void test(...);
    using Test = decltype(test(0));
    static constexpr bool isValid = !Same<Test, void>::value;

    template <grader_size... N>
    static void callWith([[gnu::unused]] void** places, Indices<N...>) {
        (void)(Result(), Glue::grader_call(Self::self(),
                                           static_cast<Parameter&&>(*static_cast<Plain<Parameter>*>(places[N]))...));
    }

    static void call(void** places) { callWith(places, typename Upto<sizeof...(Parameter)>::Type()); }
};

template <typename T>
constexpr bool isPointer(Types<T>) { return has<Plain<T>>(Shape::Pointer); }

// One for each number of arguments with which the call compiles.
template <typename Glue, typename Self, typename... Given>
void addCallers(Types<Given...>, Types<>) {
    using Way = Caller<Glue, Self, Given...>;
    if constexpr (Way::isValid) {
        grader_add_caller(sizeof...(Given), Way::call, isPointer(typename Way::Test()), Self::isMethod);
    }
}

template <typename Glue, typename Self, typename... Given, typename Next, typename... Rest>
void addCallers(Types<Given...> given, Types<Next, Rest...>) {
    if constexpr (sizeof...(Given) >= Glue::grader_least) addCallers<Glue, Self>(given, Types<>());
    addCallers<Glue, Self>(Types<Given..., Next>(), Types<Rest...>());
}

template <typename Class>
constexpr auto canConstruct(int) -> decltype(::new Class(), true) { return true; }
template <typename Class>
constexpr bool canConstruct(...) { return false; }

template <typename Glue, typename Class, typename... Parameter>
void describe(void (*)(Parameter...), [[gnu::unused]] const Names* names) {
    ((grader_add_parameter(describeArgument<Plain<Parameter>>(), names->name, names->text,
                           Same<Parameter, Plain<Parameter>&>::value),
      names++),
     ...);
    if constexpr (Caller<Glue, Static<Class>, Parameter...>::isValid) {
        addCallers<Glue, Static<Class>>(Types<>(), Types<Parameter...>());
    } else if constexpr (canConstruct<Class>(0)) {
        addCallers<Glue, Method<Class>>(Types<>(), Types<Parameter...>());
    }
}

}  // namespace grader_calls
