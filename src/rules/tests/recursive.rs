use super::expect;
use crate::rules::Rule;
use crate::syntax::Grammar::*;

#[test]
fn cycles_are_found() {
    let cases = [
        (
            C,
            "int b(int); int a(int n) { return b(n); } int b(int n) { return a(n); } int main(void) { a(1); }",
        ),
        (
            Cpp,
            "bool go(int, int = 0); bool go(int a, int b) { return go(a); } void start() { go(1); }",
        ),
        (Cpp, "void start() { function<int(int)> f = [&](int n) { return f(n - 1); }; f(1); }"),
        (Cpp, "void start() { function<int(int)> f; f = [&](int n) { return f(n - 1); }; f(1); }"),
        (
            Cpp,
            "void start() { auto f = [](auto&& again, int n) -> int { return again(again, n); }; f(f, 1); }",
        ),
        (
            Cpp,
            "struct S { bool operator()(int n) { return (*this)(n - 1); } }; void start() { S s; s(1); }",
        ),
        (
            Cpp,
            "struct S { S(); void go(); }; S::S() { go(); } void S::go() { this->go(); } void start() { S s; }",
        ),
        (Cpp, "template<int N> int f() { return f<N - 1>(); } void start() { f<3>(); }"),
        (Cpp, "namespace n { void f() { n::f(); } } void start() { n::f(); }"),
        (
            Cpp,
            "
            #define AGAIN(n) f(n - 1)
            int f(int n) { return AGAIN(n); } void start() { f(1); }",
        ),
        (Cpp, "struct S { bool go(int n) { return go(n); } }; void start() { S{}.go(1); }"),
        (
            Java,
            "class A { boolean go(int n) { return IntStream.range(0, n).anyMatch(this::go); } public static void main(String[] a) { new A().go(1); } }",
        ),
        (
            Java,
            "class A { static void f() { f(0); } static void f(int n) { f(n + 1); } public static void main(String[] a) { f(); } }",
        ),
        (
            Java,
            "class A { static void f() { f(); } public static void main(String[] a) { new Thread(() -> f()).start(); } }",
        ),
        (
            Python,
            "
def main():
    @cache
    def go(n):
        yield from go(n - 1)
    next(go(1))
main()",
        ),
        (
            Python,
            "
f = lambda n: f(n - 1)
print(*map(f, [1]))",
        ),
        (
            Python,
            "
class S:
    @staticmethod
    def go(n):
        return S.go(n)
S().go(1)",
        ),
        (JavaScript, "(function go(n) { go(n - 1); })(1);"),
        (JavaScript, "const s = { go(n) { return [n].some(k => this.go(k)); } }; s.go(1);"),
        (JavaScript, "class S { #go(n) { this.#go(n); } run() { this.#go(1); } } new S().run();"),
        (JavaScript, "function S() {} S.prototype.go = function () { this.go(); }; new S().go();"),
        (Rust, r#"fn main() { fn go(n: u8) -> u8 { go(n) } println!("{}", go(1)); }"#),
        (Rust, "struct S; impl S { fn go(n: u8) { Self::go(n) } } fn main() { S::go(1); }"),
        (Python, "class S:\n def go(me, n):\n  me.go(n)\nS().go(1)"),
        (
            Python,
            "class S:\n def __init__(s): s.go(1)\n def go(s, n):\n  def again(): s.go(n)\n  again()\nS()",
        ),
        (Python, "class S:\n def go(board, n):\n  S.go(board.copy(), n)\nS.go([], 1)"),
    ];
    expect(&Rule::Recursive, "kept", &cases);
}

#[test]
fn lookalikes_are_not_cycles() {
    let cases = [
        (C, r#"void f(void) { f(); } int main(void) { /* f(); */ puts("f()"); }"#),
        (Cpp, "void f() { f(); } void start() {} int main() { f(); start(); }"),
        (Cpp, "void f(int a, int b) {} void f(int a) { f(a, 0); } void start() { f(1); }"),
        (Cpp, "void f(string s) {} void f(int a) { string s; f(s); } void start() { f(1); }"),
        (
            Cpp,
            "struct S { vector<int> v; int size() { return v.size(); } }; void start() { S s; s.size(); }",
        ),
        (
            Cpp,
            "void sort(vector<int>& v) { std::sort(v); } void replace(P& p) { p.replace(1); } void start() { sort(v); replace(p); }",
        ),
        (Cpp, "int sum() { int sum = 0; return sum; } void start() { sum(); }"),
        (
            Cpp,
            "
            void start() {
            #if 0
            start();
            #endif
            }",
        ),
        (
            Java,
            "class B { void go() {} } class A { B b; void go() { b.go(); } public static void main(String[] x) { new A().go(); } }",
        ),
        (
            Java,
            "class B { void go() {} } class A extends B { void go() { super.go(); } public static void main(String[] x) { new A().go(); } }",
        ),
        (
            Python,
            "
import itertools
def permutations(x):
    return itertools.permutations(x)
def value(w):
    value = 0
    return value
permutations(value(1))",
        ),
        (JavaScript, "function parse(x) { return JSON.parse(x); } parse(1);"),
        (
            Rust,
            "struct S(Vec<u8>); impl S { fn new() -> S { S(Vec::new()) } fn len(&self) -> usize { self.0.len() } } fn main() { S::new().len(); }",
        ),
        (Python, "class S:\n def __init__(s): s.items = []\n def pop(s): s.items.pop()\nS().pop()"),
    ];
    expect(&Rule::Recursive, "not-recursive", &cases);
}

#[test]
fn a_missing_entry_is_doubtful() {
    let cases = [(Cpp, "void other() { other(); }")];
    expect(&Rule::Recursive, "doubtful", &cases);
}

#[test]
fn a_method_with_a_common_name_on_an_unknown_object_is_doubtful() {
    let source = "class T:\n    def count(self):\n        return 1 + sum(k.count() for k in self.kids)\nT().count()";
    expect(&Rule::Recursive, "doubtful", &[(Python, source)]);
}

#[test]
fn a_lambda_may_give_itself_any_name() {
    let source = "void start() { auto f = fix([](auto g, int n) -> int { return n ? g(n - 1) : 0; }); f(3); }";
    expect(&Rule::Recursive, "kept", &[(Cpp, source)]);
}
