#include <cmath>
#include <cstdio>
#include <vector>
using namespace std;

bool fits(vector<int>& g, int n, int at, int v) {
    int b = sqrt(n), r = at / n, c = at % n;
    for (int i = 0; i < n; i++)
        if (g[r * n + i] == v || g[i * n + c] == v || g[(r / b * b + i / b) * n + c / b * b + i % b] == v) return false;
    return true;
}

bool solve(vector<int>& g, int n, int at) {
    if (at == n * n) return true;
    if (g[at]) return solve(g, n, at + 1);
    for (int v = 1; v <= n; v++) {
        if (!fits(g, n, at, v)) continue;
        g[at] = v;
        if (solve(g, n, at + 1)) return true;
        g[at] = 0;
    }
    return false;
}

int main() {
    vector<int> g;
    for (int v; scanf("%d", &v) == 1;) g.push_back(v);
    int n = sqrt(g.size());
    solve(g, n, 0);
    for (int i = 0; i < n * n; i++) printf("%d%s", g[i], i % n == n - 1 ? "\n" : " | ");
}
