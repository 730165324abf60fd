use super::expect;
use crate::rules::Rule;
use crate::syntax::Grammar::*;

#[test]
fn recursive_searches_are_kept() {
    let cases = [
        (Cpp, "
            class Solver { P& p; public: explicit Solver(P& q) : p(q) {} bool run() { return go(0); }
                private: bool go(size_t i) { for (int d : ds) if (go(i + 1)) return true; return false; } };
            void start(P& p) { if (Solver(p).run()) cout << p; }"),
        (Cpp, "
            bool go(P& p, string s); bool go(P& p, int i) { for (int d : ds) { p.replace(c, d); if (go(p, i + 1)) return true; } return false; }
            bool go(P& p, string s) { return go(p, 0); } void start(P& p) { go(p, letters(p)); }"),
        (Cpp, "
            void go(P& p, Vector<int>& free, bool& done) { if (done) return; if (free.isEmpty()) { if (right(p)) { cout << p; done = true; } return; }
                for (int i = 0; i < free.size(); i++) { int d = free[i]; free.remove(i); go(p, free, done); free.insert(i, d); } }
            void start(P& p) { Stack<char> s; for (char c : p.op1) s.push(c); while (!s.isEmpty()) letters += s.pop(); go(p, free, done); }"),
        (Java, "
            class A { public static void main(String[] x) { while (in.hasNext()) { new Object() {
                boolean go(int i) { for (int d : ds) if (go(i + 1)) return true; return false; } }.go(0); } } }"),
        (Python, "
class Solver:
    def run(self):
        self.answer = None
        self.go(0)
    def go(self, i):
        if i == len(self.letters):
            if self.right():
                self.answer = dict(self.digit)
            return
        for d in range(10):
            if self.answer is None and d not in self.digit.values():
                self.go(i + 1)
    def right(self):
        a, b, c = (int(w.translate(self.digit)) for w in self.words)
        return a + b == c
for line in sys.stdin:
    Solver().run()"),
        (Rust, r#"
            mod search { pub struct S; impl S { pub fn go(&mut self, i: usize) -> bool { (0..10).any(|d| self.put(d) && self.go(i + 1)) } } }
            fn main() { let mut s = search::S::default(); if s.go(0) { println!("{:>w$}", 1, w = 2); } }"#),
        (Cpp, "
            bool go(int i) { for (int d : ds) if (go(i + 1)) return true; return false; } bool seen(char c) { return true; }
            void start() { for (int i = 0; i < n; i++) if (seen(s[i])) { s.erase(i, 1); i--; } go(0); }"),
        (C, "
            int go(int i) { for (d = 0; d < 10; d++) if (go(i + 1)) return 1; return 0; }
            int main(void) { int i, j; for (i = 1; i < n; i++) { j = i; while (j && a[j] < a[j - 1]) { a[j] = a[j - 1]; j--; } } go(0); }"),
        (Cpp, "
            bool go(int i) { auto attempt = [&](int d) { return go(i + 1); }; return i == n ? a + b == c : find_if(p, q, attempt) != q; }
            void start() { go(0); }"),
        (Java, "
            class A { int go(int i) { if (i == n) { long gap = a + b - c; return gap == 0 ? 1 : 0; } int k = 0; for (int d : ds) k += go(i + 1); return k; }
                public static void main(String[] x) { new A().go(0); } }"),
        (Cpp, "
            bool go(P& p, int i) { if (i == n) return ok(p); for (int d = 0; d < 10; d++) if (go(p, i + 1)) return true; return false; }
            void start(P& p) { go(p, 0); }"),
        (Cpp, "
            void go(int i, bool& done) { if (i == n) { done = a + b == c; return; } for (int d = 0; d < 10 && !done; d++) go(i + 1, done); }
            void start() { bool done; go(0, done); }"),
        (Cpp, "
            bool go(int i, int d) { if (i == n) return val(a) + val(b) == val(c); if (d > 9) return false;
                if (!used[d]) { used[d] = 1; if (go(i + 1, 0)) return true; used[d] = 0; }
                return go(i, d + 1); }
            void start() { go(0, 0); }"),
        (Cpp, "
            bool pick(int i, int d); bool go(int i) { return i == n ? a + b == c : pick(i, 0); }
            bool pick(int i, int d) { return d < 10 && (go(i + 1) || pick(i, d + 1)); }
            void start() { go(0); }"),
        (Cpp, "bool go(int i) { return any_of(d.begin(), d.end(), [&](int x) { return go(i + 1); }); } void start() { go(0); }"),
        (Cpp, "
            bool go(int i) { if (i == n) return a + b == c; for (int d : ds) if (go(i + 1)) return true; return false; }
            int main() { while (cin >> a) for (int d = 0; d < 10; d++) if (go(1)) break; }"),
        (Cpp, "
            void go(int i) { if (i == n) { cout << p; exit(0); } for (int k = i; k < 10; k++) { swap(d[i], d[k]); go(i + 1); } }
            void start() { go(0); }"),
        (Cpp, "
            bool go(int i) { int d = 0; bool ok = false; while (!ok && d < 10) { if (used[d]) { d++; continue; } used[d] = 1; ok = go(i + 1); d++; } return ok; }
            void start() { go(0); }"),
        (C, "
            int go(int i, long t) { int d, r = 0; if (i == n) return !t; for (d = 0; d < 10 && !r; d++) r = go(i + 1, t + w[i] * d); return r; }
            int main(void) { return go(0, 0); }"),
        (Java, "
            class A { static Optional<int[]> go(int i) { if (a + b == c) return x; return IntStream.range(0, 10).mapToObj(d -> go(i + 1)).flatMap(Optional::stream).findFirst(); }
                public static void main(String[] x) { go(0); } }"),
        (Java, "
            class A { static int queens(int r) { int n = 0; for (int c = 0; c < 8; c++) if (safe(r, c)) n += queens(r + 1); return n; }
                static boolean safe(int r, int c) { return true; } public static void main(String[] x) { queens(0); } }"),
        (Python, "
def go(i, used):
    for d in range(10):
        found = go(i + 1, used | {d})
        if found is not None:
            return found
go(0, set())"),
        (Python, "
def go(i):
    return i == n or any(go(i + 1) for d in range(10))
go(0)"),
        (Python, "
from itertools import permutations
def column(i, carry):
    for ds in permutations(free, len(new)):
        if (x + y + carry) % 10 == z and column(i + 1, 0):
            return True
column(0, 0)"),
        (Python, r#"
def go(i, total):
    if i == n:
        if total == 0:
            yield {}
        return
    for d in range(10):
        yield from go(i + 1, total + d * w[i])
print(next(go(0, 0), ""))"#),
        (Python, "
def go(i):
    for d in range(10):
        try:
            return go(i + 1)
        except DeadEnd:
            pass
    if a + b != c:
        raise DeadEnd
go(0)"),
        (JavaScript, "function each(i, visit) { if (i === n) return visit(d); ds.forEach(x => each(i + 1, visit)); } each(0, d => check(d));"),
        (JavaScript, "const go = i => ds.reduce((found, d) => found ?? go(i + 1), null); go(0);"),
        (Rust, "fn go(i: usize) -> Option<u8> { (0..10).filter(|d| free(d)).find_map(|d| go(i + 1)) } fn main() { go(0); }"),
        (Rust, "fn go(i: usize) -> Option<u8> { for d in 0..10 { if let Some(x) = go(i + 1) { return Some(x); } } None } fn main() { go(0); }"),
    ];
    expect(&Rule::Backtracking, "kept", &cases);
}

#[test]
fn helpers_are_not_searches() {
    let cases = [
        (Cpp, "
            void ms(int l, int r) { int m = l + (r - l) / 2; if (m == l) return; ms(l, m); ms(m, r); }
            void start() { ms(0, n); for (long k = 0; k < top; k++) if (a + b == c) return; }"),
        (Cpp, "
            void ms(int l, int r) { if (l + 1 >= r) return; int m = (l + r) / 2; ms(l, m); ms(m, r); inplace_merge(a + l, a + m, a + r); }
            void start() { ms(0, n); do { if (a + b == c) return; } while (next_permutation(d, d + 10)); }"),
        (Cpp, "
            void qs(int l, int r) { if (l >= r) return; swap(a[l], a[r]); qs(l, p - 1); qs(p + 1, r); }
            void start() { qs(0, n); for (long k = 0; k < top; k++) if (a + b == c) return; }"),
        (Cpp, r#"
            void all(string s, string rest, vector<string>& out) { if (rest.empty()) { out.push_back(s); return; }
                for (int i = 0; i < rest.size(); i++) all(s + rest[i], rest.substr(0, i) + rest.substr(i + 1), out); }
            void start() { vector<string> v; all("", "012", v); for (auto& s : v) if (a + b == c) return; }"#),
        (Cpp, "
            bool go(int i) { for (int d = 0; d < 10; d++) if (!used[d]) { used[d] = 1; return go(i + 1); } return a + b == c; }
            void start() { go(0); }"),
        (Cpp, "bool go() { if (a + b == c) return true; if (!next_permutation(d, d + 10)) return false; return go(); } void start() { go(); }"),
        (Cpp, "
            int val(int i) { if (i < 0) return 0; if (s[i] == ' ') return val(i - 1); else return val(i - 1) * 10; }
            void start() { for (;;) if (val(1) + val(2) == val(3)) break; }"),
        (C, "
            int dup(int l, int r) { return l < r && (dup(l + 1, r) || dup(l, r - 1)); }
            int main(void) { int i = 0; while (i >= 0) { if (++d[i] > 9) { d[i] = -1; i--; } else if (!dup(0, i)) i++; } }"),
        (Java, "
            class A { static void all(List<Integer> now, List<List<Integer>> out) { if (now.size() == n) { out.add(new ArrayList<>(now)); return; }
                for (int d = 0; d < 10; d++) { if (now.contains(d)) continue; now.add(d); all(now, out); now.remove(now.size() - 1); } }
                public static void main(String[] x) { all(now, out); for (var p : out) if (a + b == c) return; } }"),
        (Python, "
def perms(xs, k):
    if k == 0:
        return [[]]
    return [[x] + p for x in xs for p in perms(xs - {x}, k - 1)]
for p in perms(ds, n):
    if a + b == c:
        break"),
        (Python, "
import itertools as it
def flatten(x):
    for y in x:
        yield from flatten(y)
for p in it.permutations(flatten(ds)):
    pass"),
        (Python, "
def value(w):
    return value(w[:-1]) * 10 if w[-1] else value(w[1:])
stack = [[]]
while stack:
    s = stack.pop()
    value(s)
    for d in range(10):
        stack.append(s + [d])"),
        (JavaScript, "
            const perms = xs => xs.length ? xs.flatMap(x => perms(xs.filter(y => y !== x)).map(p => [x, ...p])) : [[]];
            perms(ds).find(p => a + b === c);"),
        (Rust, "fn fib(n: u8) -> u8 { match n { 0 | 1 => 1, _ => fib(n - 1) + fib(n - 2) } } fn main() { fib(3); }"),
        (Rust, "fn f(n: u8) -> u8 { match n { 0 => f(1), 1 => f(2), _ => 0 } } fn main() { f(3); }"),
    ];
    expect(&Rule::Backtracking, "not-backtracking", &cases);
}

#[test]
fn mixed_evidence_is_doubtful() {
    let cases = [
        (Cpp, "
            bool adds(int i, int in) { for (int out = 0; out < 2; out++) if (a[i] + b[i] + in == c[i] + 10 * out && adds(i + 1, out)) return true; return i == n; }
            void start() { while (advance(d)) if (adds(0, 0)) return; }"),
        (Cpp, "
            void show(int l, int r) { if (l == r) { cout << s[l]; return; } show(l, m); show(m + 1, r); }
            void start() { while (advance(d)) if (a + b == c) break; show(0, n); }"),
        (JavaScript, "function go(i) { const attempt = d => go(i + 1); return firstOf(ds, attempt); } go(0);"),
        (Python, "
def perms(xs):
    if not xs:
        yield []
    for x in xs:
        for p in perms(xs - {x}):
            yield [x] + p
for p in perms(ds):
    if a + b == c:
        break"),
        (Cpp, "
            bool go(int i) { for (int d : ds) if (go(i + 1)) return true; return false; }
            void start() { if (n == 0) go(0); while (next_permutation(d, d + 10)) if (a + b == c) return; }"),
        (Cpp, "
            bool clash(int i) { for (int j = i + 1; j < n; j++) if (d[i] == d[j] || clash(j)) return true; return false; }
            void start() { for (long k = 0; k < top; k++) if (!clash(0) && a + b == c) return; }"),
        (C, "
            void all(int i) { if (i == n) { for (int k = 0; k < n; k++) out[m][k] = now[k]; m++; return; } for (int d = 0; d < 10; d++) { now[i] = d; all(i + 1); } }
            int main(void) { all(0); for (int k = 0; k < m; k++) if (a + b == c) break; }"),
    ];
    expect(&Rule::Backtracking, "doubtful", &cases);
}

#[test]
fn no_recursion_is_named_as_such() {
    let cases = [(Cpp, "void start() { while (next_permutation(d, d + 10)) {} }")];
    expect(&Rule::Backtracking, "not-recursive", &cases);
}
