// Right answers in many styles.
#include <array>
#include <deque>
#include <fstream>
#include <iostream>
#include <list>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>
using namespace std;

static int start = [] { ios::sync_with_stdio(false); int n = 0; cin >> n; cout << "loading\n"; return n; }();
ofstream diary("diary.txt");
using Words = vector<string>;
struct Empty : out_of_range { Empty() : out_of_range("nothing here") {} };

int scale(int n, int by = 10);
int scale(int n, int by) { return n * by; }
string kind(int) { return "int"; }
string kind(double) { return "double"; }
string kind(const string&) { return "string"; }
string kind(const vector<int>&) { return "list"; }
namespace course::week { static inline auto digitSum(unsigned n) -> int { return n ? n % 10 + digitSum(n / 10) : 0; } }
map<string, int> tally(Words& words) { map<string, int> m; for (auto& w : words) m[w]++; return m; }
set<char> letters(string_view s) { return {s.begin(), s.end()}; }
vector<bool> signs(deque<double> d) { vector<bool> v; for (double x : d) v.push_back(x > 0); return v; }
list<array<int, 2>> pairs(const unordered_map<int, int>& m) { list<array<int, 2>> l; for (auto [a, b] : m) l.push_back({a, b}); return l; }
tuple<int, string> swapped(pair<const char*, short> p) { return {p.second, p.first}; }
optional<int> half(optional<int> n) { if (!n) return nullopt; return *n / 2; }
variant<int, string> echo(variant<int, string> v) { return v; }
queue<int> drain(stack<int> s) { queue<int> q; for (; !s.empty(); s.pop()) q.push(s.top()); return q; }
size_t distinct(set<int> s) { return s.size(); }
string join(const string* words, int n, char with) { string s; while (n--) s += *words++ + with; return s; }
int* upto(int n, int& length) { int* a = new int[n]; for (length = 0; length < n; length++) a[length] = length; return a; }
template <typename T> T largest(const vector<T>& v) { T m = v[0]; for (auto& x : v) if (m < x) m = x; return m; }
auto square = [](long n) { return n * n; };
int fail(int how) { if (how == 0) throw Empty(); if (how == 1) throw string("no"); throw 3; }
void greet() { int n = 0; cin >> n; cout << "hello " << n << '\n'; diary << "greeted\n"; }

#define int long long
#define read(x) cin >> x
class Solution {
    typedef vector<vector<int>> Grid;
    int calls = 1;
    static int hidden(int n) { return n + 1; }
public:
    int corner(Grid& grid) { return grid.back().back() * calls; }
    int outside(int n) const;
};
int Solution::outside(int n) const { return -n; }
#undef int

int main() { cout << scale(1); }
