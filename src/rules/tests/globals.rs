use super::expect;
use crate::rules::Rule;
use crate::syntax::Grammar::*;

const RULE: Rule = Rule::NoGlobals { static_locals: false };

#[test]
fn constants_are_fine() {
    let cases = [
        (Cpp, r#"
            using namespace std; namespace fs = std::filesystem; enum class Mark : char { Free }; static_assert(true, "");
            template <class T> inline constexpr T TEN = T(10); const array<int, 2> K{{1, 2}}; const string Z(3, '0');
            struct S { S() = default; S(const S&) = delete; friend ostream& operator<<(ostream&, const S&); operator bool() const;
                unsigned used : 10; int (*test)(int) = nullptr; array<int, 26> v{}; };
            [[nodiscard]] static auto go(map<char, int>& m, set<int> s = {}) -> bool;
            bool helper(Cryptarithm&, string, Vector<int>); bool other(Cryptarithm);
            void f() { for (auto& [k, v] : m) if (auto it = m.find(k); it != m.end()) { unsigned long long n = 1'000ULL; } }"#),
        (Cpp, "static const int SIZE = 2; const Vector<int> ALL(SIZE); static int fast = []() { ios::sync_with_stdio(0); return 0; }();"),
        (C, r#"
            static const char *const W[] = {"a"}; typedef int (*Test)(int); enum { N = 1 }; static int f(int n, int a[n][n]);
            int f(n) int n; { return n; }"#),
        (Java, r#"
            public class A { private static final String D = "01"; private record P(int a) { static final P NONE = new P(0); }
                interface K { int TEN = 10; } enum S { ON(1); final int n; S(int n) { this.n = n; } }
                static class In { int n; void f() { n++; } } static int f(int x) { return switch (x) { case 1 -> 2; default -> { yield 3; } }; } }"#),
        (Python, r#"
from enum import Enum
from collections import namedtuple
Puzzle = namedtuple("Puzzle", "a b")
Assignment = dict[str, int]
class Mark(Enum):
    FREE = 0
def f(p: Puzzle, m: Assignment):
    with open(0) as line:
        match p:
            case [first, *rest]:
                return first, rest, line, Mark.FREE
    try:
        return [word for word in p if (answer := word)], Puzzle(a=answer, b=1)
    except ValueError as first:
        return first
line = input()
first, word = line.split()
answer = f(first, word)"#),
        (JavaScript, "
            import * as rl from 'node:readline/promises'; const io = rl.createInterface({}); let line = await io.question('');
            let [a, e] = line.split(' '); function f({ a }, ...line) { try { io.close(); } catch (e) { return e; } return { a, line }; }"),
        (JavaScript, "const EMPTY = {}; function go(m) { return go({ ...m, a: 1 }); } function f() { const m = Object.assign({}, EMPTY); m.a = 1; go(EMPTY); }"),
        (Cpp, r#"const int N = 10; constexpr char Z = '0'; static const std::string D = "01"; int const M = 2; enum { A, B };"#),
        (Cpp, r#"
            #define N 10
            const char* NAME = "x"; const char *const T[] = {"a"}; int f(int); extern int errno;"#),
        (Cpp, "int POW[] = {1, 10}; int base = 10; int f(int i) { return POW[i] * base; }"),
        (Cpp, r#"string DIGITS = "0123"; void g(string s) { s.erase(0, 1); } void f() { g(DIGITS); string t = DIGITS; t[0] = 1; }"#),
        (Cpp, "struct S { static constexpr int N = 1; static const int M; int n = 0; static int f(); }; const int S::M = 2;"),
        (Cpp, "auto twice = [](int x) { x *= 2; return x; }; using V = vector<int>; typedef int T; template<class X> X id(X);"),
        (Cpp, r#"HANDLE out = GetStdHandle(1); ofstream trace("t"); void f() { trace << 1; static int calls; calls++; }"#),
        (Cpp, "void f() { int n = 0; std::function<void()> g = [&]() { n++; g(); }; struct L { int k; }; }"),
        (C, "static const int P[2] = {1, 2}; typedef struct { int n; } S; struct T { int m; }; FILE *in; int f(void);"),
        (Java, "class A { static final int N = 1; static Scanner in = new Scanner(System.in); int n; void f() { n++; } }"),
        (Java, "class A { static final int[] P = new int[9]; static { P[0] = 1; } static int f() { int[] q = P.clone(); q[0]++; return P[0]; } }"),
        (Java, "class A { static final BigInteger T = BigInteger.TEN; static int BASE = 10; enum E { X } Object f() { return T.add(T); } }"),
        (Java, "class A { static final List<Integer> D = List.of(1); void f() { var d = new ArrayList<>(D); d.remove(0); } }"),
        (Java, "class A { static BufferedReader in; static void f() { in = new BufferedReader(null); } }"),
        (Python, r#"
digits = list(range(10))
names = {"a": 1}
def f(free=digits):
    rest = digits[:]
    rest.pop()
    return names["a"]"#),
        (Python, "
a, b, c = input().split()
used = [False] * 10
def f(a, used):
    used[0] = True
    b = a
    return b
for i in range(3):
    f(a, used)"),
        (Python, "
import sys
input = sys.stdin.readline
out = sys.stdout
POW = []
for i in range(9):
    POW.append(10 ** i)
def f():
    out.write(input())
    return POW[1]"),
        (Python, "
def f():
    n, seen = 0, set()
    def g():
        nonlocal n
        n += 1
        seen.add(n)
    g()"),
        (Python, "
@dataclass
class S:
    used: list = field(default_factory=list)
    BASE = 10
    def f(self):
        self.used.append(self.BASE)
class T:
    n = 0
    def f(self):
        self.n += 1"),
        (Python, "
DIGITS = set(range(10))
def f(free):
    free = set(free)
    free.remove(1)
def main():
    f(DIGITS)"),
        (JavaScript, "const D = [1, 2]; let base = 10; function f() { return [...D].sort().concat(D.slice().reverse(), base); }"),
        (JavaScript, "const rl = require('readline').createInterface({}); var fs = require('fs'); function f() { rl.close(); }"),
        (JavaScript, "const lines = []; rl.on('line', l => lines.push(l)); rl.on('close', main); function main() { f(lines[0]); }"),
        (JavaScript, "let text = ''; process.stdin.on('data', c => { text += c; }); function main() { return text.split(' '); }"),
        (JavaScript, "(function () { let n = 0; function g() { n++; } g(); })(); module.exports = { a: 1 }; process.exitCode = 0;"),
        (JavaScript, "class S { n = 0; static BASE = 10; f() { this.n += S.BASE; for (const x of [1]) { let y; y = x; } } }"),
        (Rust, "const N: usize = 1; static D: [u8; 2] = [0, 1]; static T: LazyLock<Vec<u8>> = LazyLock::new(|| vec![1]); fn f() { let mut d = D; d[0] = 1; }"),
    ];
    expect(&RULE, "kept", &cases);
}

#[test]
fn state_is_found() {
    let cases = [
        (Cpp, "Map<char, int> digitOf; Set<int> unused = {0, 1};"),
        (Cpp, "Set<int> unused = {0, 1}; void f() { unused -= 1; }"),
        (
            Cpp,
            "static std::vector<int> digits{0, 1}; void f() { std::next_permutation(digits.begin(), digits.end()); }",
        ),
        (Cpp, r#"const char* word = "a"; void f() { word++; }"#),
        (
            Java,
            "class A { private static final int[] V = new int[9]; void f() { java.util.Arrays.fill(V, -1); } }",
        ),
        (
            Python,
            "
memo = {}
def f(k):
    memo.setdefault(k, []).append(1)",
        ),
        (JavaScript, "const digit = {}; function f(k) { delete digit[k]; }"),
        (Cpp, "bool used[10]; void f() { used[0] = true; }"),
        (Cpp, "namespace { bool found = false; } void f() { found = true; }"),
        (Cpp, "namespace a::b { int N = 5; } void f() { a::b::N++; }"),
        (
            Cpp,
            "vector<bool> USED(10, false); void g(vector<bool>& u) { u[0] = true; } void f() { g(USED); }",
        ),
        (Cpp, "int D[] = {1, 2}; void f() { std::swap(D[0], D[1]); }"),
        (Cpp, r#"string free_ = "012"; void f() { auto& s = free_; s.erase(0, 1); }"#),
        (Cpp, "struct S { static int n; }; int S::n = 0; void f() { S::n++; }"),
        (Cpp, "struct S { inline static int N = 3; void f() { N--; } };"),
        (Cpp, "struct { int n; } state;"),
        (Cpp, "int LEFT = 10; void g(int& n) { n--; } void f() { g(LEFT); }"),
        (
            Cpp,
            "
            #define STATE(x) int x
            STATE(steps);",
        ),
        (C, "int N = 3; void g(int *p) { *p = 1; } void f(void) { g(&N); }"),
        (C, r#"char word[20]; int main(void) { scanf("%s", word); }"#),
        (Java, "class A { static int n; void f() { n++; } }"),
        (
            Java,
            "class A { static final boolean[] USED = new boolean[10]; void f() { USED[0] = true; } }",
        ),
        (
            Java,
            "class A { static final Map<Character, Integer> M = new HashMap<>(); void g(Map<Character, Integer> m) { m.put('a', 1); } void f() { g(M); } }",
        ),
        (
            Java,
            "class A { int n; void g() { n++; } void h() { g(); } static final A ONE = new A(); static void f() { ONE.h(); } }",
        ),
        (Java, "class A { static String a, b; public static void main(String[] x) { a = x[0]; } }"),
        (
            Python,
            "
def f():
    global found
    found = True",
        ),
        (
            Python,
            "
USED = set()
def f():
    USED.add(1)",
        ),
        (
            Python,
            "
class S:
    seen = []
    def f(self):
        self.seen.append(1)",
        ),
        (
            Python,
            "
class S:
    n = 0
    @classmethod
    def f(cls):
        cls.n += 1",
        ),
        (
            Python,
            "
def f():
    f.calls += 1
f.calls = 0",
        ),
        (
            Python,
            "
class S:
    def go(self):
        self.n = 1
state = S()
def f():
    state.go()",
        ),
        (
            Python,
            "
used = {}
def g(d, seen):
    seen[d] = 1
def f():
    g(seen=used, d=1)",
        ),
        (JavaScript, "const used = new Set(); const f = d => used.add(d);"),
        (JavaScript, "const state = { n: 0 }; function f() { state.n++; }"),
        (JavaScript, "let found = false; function f() { found = true; }"),
        (JavaScript, "function f() { total = 1; }"),
        (JavaScript, "function f() { globalThis.n = 1; }"),
        (JavaScript, "class S { static n = 0; f() { S.n++; } }"),
        (
            JavaScript,
            "let words; rl.on('line', l => { words = l.split(' '); f(); }); function f() { return words[0]; }",
        ),
        (Rust, "static mut N: u32 = 0;"),
        (Rust, "mod m { pub static U: std::sync::Mutex<Vec<u8>> = Mutex::new(Vec::new()); }"),
        (Rust, "thread_local! { static U: RefCell<u8> = RefCell::new(0); }"),
        (Rust, "static F: AtomicBool = AtomicBool::new(false);"),
        (
            Rust,
            "struct S { n: Mutex<u8> } static G: S = S { n: Mutex::new(0) }; fn f() { *G.n.lock().unwrap() += 1; }",
        ),
    ];
    expect(&RULE, "global-variable", &cases);
}

#[test]
fn static_locals_count_when_asked() {
    let cases = [
        (Cpp, "void f() { static bool used[10]; }"),
        (C, "int f(void) { static int n = 5; return n++; }"),
        (Rust, "fn f() { static mut N: u8 = 0; }"),
    ];
    expect(&Rule::NoGlobals { static_locals: true }, "global-variable", &cases);
}

#[test]
fn constant_static_locals_never_count() {
    let cases =
        [(Cpp, "int f() { static const int p[] = {1}; static constexpr int n = 0; return p[n]; }")];
    expect(&Rule::NoGlobals { static_locals: true }, "kept", &cases);
}

#[test]
fn unreadable_source_is_doubtful() {
    let cases = [(Cpp, "void f() { if (x) { int n; n++;"), (Java, "class A { void f() { { int n;")];
    expect(&RULE, "doubtful", &cases);
}

#[test]
fn a_lambda_in_the_main_block_may_read_that_blocks_variables() {
    let script = "if __name__ == '__main__':\n    answer = input()\n    show = lambda at: answer[at]\n    print(show(0))";
    expect(&RULE, "kept", &[(Python, script)]);
    let outside = "answer = input()\nshow = lambda at: answer[at]\nprint(show(0))";
    expect(&RULE, "doubtful", &[(Python, outside)]);
}

#[test]
fn the_case_of_a_name_decides_nothing() {
    let cases = [
        ("doubtful", Python, "name = input()\ndef f():\n    return name[0]"),
        ("doubtful", Cpp, "bool name = false;"),
        ("doubtful", Java, "class A { static int[] name = new int[9]; void f() { g(name); } }"),
        ("kept", C, "int name = 0; int f(void) { return name; }"),
        ("kept", Python, "name = 10\ndef f():\n    return name"),
        (
            "global-variable",
            JavaScript,
            "let name = fs.readFileSync(0); function f() { return name; }",
        ),
        ("global-variable", Python, "name = []\ndef f(x):\n    x.append(name[0])\nf(name)"),
    ];
    for (wanted, grammar, source) in cases {
        expect(&RULE, wanted, &[(grammar, source), (grammar, &source.replace("name", "NAME"))]);
    }
}
