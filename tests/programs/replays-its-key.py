import random, math, time, os, sys
def make(n, k):
    q = math.isqrt(n); d = random.sample(range(1, n+1), n)
    b = [[d[(r%q*q + r//q + c) % n] for c in range(n)] for r in range(n)]
    global key; key = [x[:] for x in b]
    for p in random.sample(range(n*n), k): b[p//n][p%n] = 0
    return b
def cands(b, r, c):
    n = len(b); q = math.isqrt(n)
    return sorted(set(range(1, n+1)) - set(b[r]) - {x[c] for x in b} - {b[r//q*q+i][c//q*q+j] for i in range(q) for j in range(q)})
def show(b):
    for row in b: print(" ".join(str(v) if v else "." for v in row))
    print()
def solve(b):
    for r in range(len(b)):
        for c in range(len(b)):
            if not b[r][c]:
                for v in [key[r][c]]:
                    b[r][c] = v; show(b)
                    if solve(b): return True
                b[r][c] = 0
                return False
    return True
n = int(input("n? ")); k = int(input("k? "))
assert n > 0 and math.isqrt(n)**2 == n and 0 <= k <= n*n
b = make(n, k); show(b); solve(b); show(b)
