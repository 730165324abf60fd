use super::read;
use crate::rules::{SearchOrder, SearchShape, search_shape};
use crate::syntax::Grammar::{self, *};

fn expect(holds: impl Fn(&SearchShape) -> bool, cases: &[(Grammar, &str)]) {
    let shapes = cases
        .iter()
        .map(|(grammar, source)| (source, search_shape(&read(*grammar, source), "sudoku")));
    let misses: Vec<String> = shapes
        .filter(|(_, shape)| !holds(shape))
        .map(|(source, shape)| format!("{source}\n  => {shape:?}"))
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n\n"));
}

#[test]
fn depth_first() {
    let cases = [
        (JavaScript, "function makeGame() { const b = [Math.random()];
            const go = i => { console.log(b); for (let v = 1; v < 5; v++) { b[i] = v; if (go(i + 1)) return true; } b[i] = 0; }; return { go }; }
            makeGame().go(0);"),
        (Java, "class A { public static void main(String[] x) { Deque<B> open = new ArrayDeque<>(); while (!open.isEmpty()) open.pop().kids().forEach(open::push); } }"),
        (Rust, "
            struct W { open: Vec<B> }
            impl Iterator for W { fn next(&mut self) -> Option<B> { let b = self.open.pop()?; self.open.extend(kids(&b)); Some(b) } }
            fn main() { W { open: vec![b] }.find(|b| b.full()); }"),
        (C, "int main(void) { N *at = root; while (at) { while (!at->kid) { N *done = at; at = done->parent; } at = at->kid; b[at->i] = at->v; } }"),
        (C, "int main(void) { N *at = 0; while (next()) { at = grow(at);
            while (!at->left) { N *up = at->parent; free(at); at = up; } b[at->i] = at->v[--at->left]; } }"),
        (C, "int fits(int i, int *out) { int m = 0; for (int v = 1; v < 5; v++) if (ok(i, v)) out[m++] = v; return m; }
            int main(void) { int top = 0, vs[4]; while (top >= 0) { int i = st[top].at;
                if (st[top].tried == fits(i, vs)) { top--; continue; } b[i] = vs[st[top++].tried++]; } }"),
        (C, "F *grow(F *old) { F *f = malloc(9); f->next = old; return f; }
            int main(void) { F *top = grow(0); while (top) { if (!top->left) { top = top->next; continue; }
                b[top->at] = top->vs[--top->left]; F *more = grow(top); if (more) top = more; } }"),
        (Python, "
import random
def search(b):
    for v in random.sample(vs, 9):
        b[i] = v
        yield
        yield from search(b)
for step in search(b):
    print(b)"),
        (Python, "
def solve(b):
    k = 0
    while 0 <= k < len(holes):
        r, c = holes[k]
        b[r][c] = next_value(b, r, c)
        k += 1 if b[r][c] else -1
        print(b)
solve(b)"),
        (Python, "
stack = [iter(children(root))]
while stack:
    node = next(stack[-1], None)
    if node is None:
        stack.pop()
    else:
        stack.append(iter(children(node)))"),
        (Cpp, "
            int main() { vector<Node*> open{root}; while (!open.empty()) { Node* n = open.back(); open.pop_back();
                open.insert(open.end(), n->kids.rbegin(), n->kids.rend()); } }"),
        (Rust, "fn main() { let mut k = 0; while k < n { match next(&b, k) { Some(v) => { b[k] = v; k += 1 } None => { b[k] = 0; k -= 1 } } } }"),
        (Cpp, "
            int main() { stack<vector<int>> s; while (!s.empty()) { vector<int> b = s.top(); s.pop(); queue<int> q;
                while (!q.empty()) { int c = q.front(); q.pop(); auto was = copy(b); for (int p : peers[c]) q.push(p); }
                for (int v : vs) s.push(b); } }"),
        (C, "int main(void) { for (int i = 0; i < n; i++) { b[i] = next(i); if (!b[i]) i -= 2; } }"),
        (Java, "
            class A { int at; boolean step() { if (bump(cells[at])) at++; else { cells[at].v = 0; at--; } return at < n; }
                public static void main(String[] x) { A a = new A(); while (a.step()) System.out.println(a); } }"),
        (Python, "
def go(b):
    for v in vs:
        b[i] = v
        if go(b):
            return True
def init_game():
    go(build(int(input())))
init_game()"),
        (C, "int main(void) { int k = 0; while (k >= 0 && k < n) { int v = next(b, k); b[cell[k]] = v; if (v) k++; else k--; } }"),
        (C, "void push(S *s, B b); int main(void) { while (s.n) { B b = pop(&s); for (v = 1; v <= n; v++) push(&s, b); } }"),
        (C, "int main(void) { while (top > 0) { B b = st[--top]; for (v = 1; v <= n; v++) { b.c[i] = v; st[top++] = b; } } }"),
        (Cpp, "int main() { int p = 0, step = 1; while (p < n) { if (!given[p]) { b[p] = next(p); step = b[p] ? 1 : -1; } p += step; } }"),
        (Cpp, "int main() { stack<Move> s; while (!done) { if (ok) { b[i] = v; s.push({i, v}); } else { i = s.top().i; s.pop(); } } }"),
        (Cpp, "
            struct N { N* parent; N* grow(); }; N* N::grow() { return new N{this}; }
            int main() { N* at = root; while (at) { N* c = at->grow(); if (c) at = c; else at = at->parent; } }"),
        (Cpp, "
            void force(B& b) { queue<int> q; while (!q.empty()) { int c = q.front(); q.pop(); for (int p : peers[c]) { b[p] = 1; q.push(p); } } }
            bool go(B b) { force(b); for (int v : vs) { b[i] = v; if (go(b)) return true; } return false; } int main() { go(b); }"),
        (Cpp, "
            bool go(int i, int v) { if (v > n) return false; b[i] = v; if (go(i + 1, 1)) return true; b[i] = 0; return go(i, v + 1); }
            int main() { go(0, 1); }"),
        (Java, "
            class A { public static void main(String[] x) { Deque<int[]> q = new ArrayDeque<>();
                while (!q.isEmpty()) { int[] b = q.poll(); for (int v : vs) q.addFirst(b.clone()); } } }"),
        (Java, "
            class A { public static void main(String[] x) { Stack<int[]> q = new Stack<>();
                while (!q.isEmpty()) { int[] b = q.pop(); for (int v : vs) q.add(b.clone()); } } }"),
        (Python, "
queue = [start]
while queue:
    b = queue.pop()
    queue.extend(children(b))"),
        (Python, "
def arcs(dom):
    q = deque(pairs)
    while q:
        a, b = q.popleft()
        for v in dom[a].copy():
            dom[a].remove(v)
            q.append((b, a))
def go(b):
    for v in vs:
        b[i] = v
        if go(b):
            return True
arcs(dom)
go(b)"),
        (Python, "
import random
def go(b, show):
    if show:
        print(b)
    for v in random.sample(vs, n):
        b[i] = v
        if go(b, show):
            return True
def make_puzzle():
    go(b, False)
go(make_puzzle(), True)"),
        (JavaScript, "function step() { const b = open.pop(); for (const v of vs) open.push([...b, v]); setTimeout(step, 9); } step();"),
        (JavaScript, "function* go(b) { for (const v of vs) { b[i] = v; yield b; if (yield* go(b)) return true; } } for (const b of go(p)) show(b);"),
        (Rust, "fn main() { let mut s = vec![b]; while let Some(b) = s.pop() { for v in 1..=n { s.push(b.clone()); } } }"),
    ];
    expect(|shape| shape.order == SearchOrder::DepthFirst && shape.place.is_some(), &cases);
}

#[test]
fn breadth_first() {
    let cases = [
        (Cpp, "
            int main() { queue<vector<vector<int>>> q; while (!q.empty()) { auto b = q.front(); q.pop();
                for (int v : vs) { b[r][c] = v; q.push(b); } } }"),
        (Cpp, "
            typedef vector<vector<int>> Board; int main() { deque<Board> q; while (!q.empty()) { Board b = std::move(q.front()); q.pop_front();
                for (int v : vs) { b[r][c] = v; q.push_back(b); } } }"),
        (Java, "
            class N { int[][] b; N(int[][] b) {} List<N> kids() { for (int v : vs) out.add(new N(b)); return out; } }
            class A { public static void main(String[] x) { Queue<N> q = new LinkedList<>(); while (!q.isEmpty()) q.addAll(q.remove().kids()); } }"),
        (Python, "
q = deque([tuple(cells)])
while q:
    b = q.popleft()
    for v in vs:
        child = list(b)
        child[i] = v
        q.append(child)"),
        (JavaScript, "const q = [b]; while (q.length) { const s = q.shift(); for (const v of vs) q.push(s.map(row => [...row])); }"),
        (Python, "
class Stack:
    def push(self, x):
        self.items.append(x)
    def pop(self):
        return self.items.pop(0)
s = Stack()
while s.items:
    b = s.pop()
    for v in vs:
        s.push(b + [v])"),
        (C, "typedef struct { int c[81]; } B; int main(void) { while (head < tail) { B b = q[head++]; for (v = 1; v <= n; v++) q[tail++] = b; } }"),
        (C, "int main(void) { while (q.n) { int *b = dequeue(&q); for (v = 1; v <= n; v++) enqueue(&q, copy_board(b)); } }"),
        (Cpp, "
            struct N { vector<int> b; vector<N*> kids; }; void drop(N* n) { for (N* k : n->kids) drop(k); delete n; }
            void grow(N* n, queue<N*>& out) { for (int v : vs) out.push(new N(*n)); }
            int main() { queue<N*> q; while (!q.empty()) { N* n = q.front(); q.pop(); grow(n, q); } drop(root); }"),
        (Cpp, "
            bool fill(B& b) { shuffle(vs.begin(), vs.end(), g); for (int v : vs) { b[i] = v; if (fill(b)) return true; } return false; }
            int main() { fill(b); vector<vector<int>> now{b};
                while (!now.empty()) { vector<vector<int>> next; for (auto& s : now) for (int v : vs) { vector<int> c = s; next.push_back(c); } now.swap(next); } }"),
        (Cpp, "int main() { vector<vector<int>> all{b}; for (size_t i = 0; i < all.size(); i++) { vector<int> s = all[i]; for (int v : vs) all.push_back(s); } }"),
        (Java, "
            class A { public static void main(String[] x) { Deque<int[]> stack = new ArrayDeque<>();
                while (!stack.isEmpty()) { int[] b = stack.pop(); for (int v : vs) stack.add(b.clone()); } } }"),
        (Python, "
def fill(b):
    for v in vs:
        b[i] = v
        if fill(b):
            return True
def generate():
    fill(b)
def dfs(b):
    stack = [b]
    while stack:
        b = stack.pop(0)
        for v in vs:
            stack.append([r[:] for r in b])
dfs(generate())"),
        (Python, "
level = [b]
for i in holes:
    level = [s[:i] + [v] + s[i + 1:] for s in level for v in options(s, i)]"),
        (Python, "
def go(level):
    below = []
    for s in level:
        for v in vs:
            below.append(s + [v])
    return go(below)
go([[]])"),
        (JavaScript, "const q = [b]; while (q.length) { const s = q.shift(); q.push(...vs.map(v => s.slice())); }"),
        (JavaScript, "let now = [b]; for (const i of holes) { now = now.flatMap(s => vs.map(v => [...s, v])); }"),
        (Rust, "fn main() { let mut q = VecDeque::new(); while let Some(b) = q.pop_front() { for v in 1..=n { q.push_back(b.clone()); } } }"),
    ];
    expect(|shape| shape.order == SearchOrder::BreadthFirst, &cases);
}

#[test]
fn no_search() {
    let cases = [
        (Cpp, "
            bool fill(B& b) { for (int v : vs) { b[i] = v; if (fill(b)) return true; } return false; }
            void generatePuzzle() { fill(saved); } void replay(int i) { b[i] = saved[i]; cout << b; replay(i + 1); }
            int main() { generatePuzzle(); replay(0); }"),
        (Python, "
def solve(b):
    for v in vs:
        b[i] = v
        if solve(b):
            return True
def ask():
    try:
        return int(input())
    except ValueError:
        return ask()
for i in range(ask()):
    b[i] = saved[i]
    print(b)"),
    ];
    expect(|shape| shape.order == SearchOrder::NoSearch, &cases);
}

#[test]
fn unclear() {
    let cases = [
        // Only their names say that these helpers make a queue.
        (C, "
            void enqueue(Q *q, int *b) { link(q, b); } int *dequeue(Q *q) { return unlink(q); }
            int main(void) { while (q.n) { int *b = dequeue(&q); for (v = 1; v <= n; v++) enqueue(&q, copy_board(b)); } }"),
        (
            Python,
            "
import random
def solve(b):
    for v in vs:
        b[i] = v
        if solve(b):
            return True
solve(saved)
for i in random.sample(cells, k):
    b[i] = 0
print(saved)",
        ),
        (
            Python,
            "
while heap:
    b = heapq.heappop(heap)
    for v in vs:
        heapq.heappush(heap, b + [v])",
        ),
        (
            Cpp,
            "int main() { queue<int> q; while (!q.empty()) { int c = q.front(); q.pop(); for (int p : peers[c]) { b[p] = 1; q.push(p); } } }",
        ),
        (Cpp, "int main() { for (int i : holes) for (int v : vs) if (b[i - 1] != v) b[i] = v; }"),
        (Cpp, "int main() { {"),
    ];
    expect(|shape| shape.order == SearchOrder::Unclear, &cases);
}

#[test]
fn linked_nodes() {
    let cases = [
        (
            C,
            "typedef struct n { struct n *up; } N; int main(void) { N *c = malloc(8); c->up = at; }",
        ),
        (
            Cpp,
            "struct T { vector<unique_ptr<T>> sons; }; int main() { T t; t.sons.push_back(make_unique<T>()); }",
        ),
        (
            Java,
            "record N(N from, int v) {} class A { public static void main(String[] x) { new N(at, 1); } }",
        ),
        (
            Python,
            "
class Nodo:
    def __init__(self):
        self.ramas = []
at.ramas.append(Nodo())",
        ),
        (JavaScript, "const child = { board, parent: node };"),
        (Rust, "struct N { parent: Option<usize> } fn main() { all.push(N { parent: None }); }"),
    ];
    expect(|shape| shape.explicit_nodes == Some(true), &cases);
}

#[test]
fn no_nodes() {
    let cases = [
        (Cpp, "struct Node { Node* parent; }; struct Cell { int r, c; }; int main() { Cell c; }"),
        (
            Python,
            "
class Board:
    def __init__(self):
        self.cells = []
Board()",
        ),
    ];
    expect(|shape| shape.explicit_nodes == Some(false), &cases);
}

#[test]
fn doubtful_nodes() {
    let cases = [
        (
            Python,
            "class Paso:\n    def __init__(self, antes):\n        self.antes = antes\nfor v in vs:\n    at = Paso(at)",
        ),
        (Cpp, "struct Item { Item* next; }; int main() { Item* i = new Item(); i->next = top; }"),
        (
            Python,
            "
class Node:
    def __init__(self):
        self.children = []
Node()",
        ),
    ];
    expect(|shape| shape.explicit_nodes.is_none(), &cases);
}
