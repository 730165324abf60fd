/* Right answers in many styles, beside names that the C library has too. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int read, close, open, dup;
void write(void) {}
int strlen_of(const char *s) { int n = 0; while (s[n]) n++; return n; }
#define size 100

typedef long long big;
typedef struct { int low, high; } Range;
struct list { double *items; size_t count; };
typedef int Board[3][3];
enum colour { RED, GREEN };
const int WIDTH = 2;

static big digitSum(big n) { return n ? n % 10 + digitSum(n / 10) : 0; }
inline int twice(int n) { return 2 * n; }
long total(const int *a, size_t n) { long t = 0; while (n) t += a[--n]; return t; }
int first(unsigned char n, short a[static n]) { return a[0] + n; }
int find(int a[], int target, int n) { while (n-- && a[n] != target) {} return n; }
int dot(int *a, int *b, int n) { int t = 0; while (n--) t += a[n] * b[n]; return t; }
int sizes(int *a, int *b, int na, int nb) { (void)a, (void)b; return 10 * na + nb; }
int longest(char **words, int n) { int m = 0; while (n--) if (strlen_of(words[n]) > m) m = strlen_of(words[n]); return m; }
char last_of(char words[][8], int n) { return words[n - 1][0]; }
int corner(int **grid, int rows, int cols) { return grid[rows - 1][cols - 1]; }
int fixed(int grid[][size], int rows, int cols) { return grid[rows - 1][cols - 1]; }
int varied(int c, int r, int grid[r][c]) { return grid[r - 1][0]; }
int by_constant(int grid[][WIDTH], int rows) { return grid[rows - 1][1]; }
int centre(Board board) { return board[1][1]; }
int jagged(int **grid, int gridSize, int *gridColSize) { return grid[gridSize - 1][gridColSize[gridSize - 1] - 1]; }
char *shout(char *s) { sprintf(s + strlen_of(s), "!!!"); return s; }
int count(const char *s, int n, char c) { int t = 0; while (n--) t += s[n] == c; return t; }
const char *nothing(void) { return NULL; }
bool negate(bool b) { return !b; }
int is_odd(int n) { return n & 1 ? 8 : 0; }
float half(float x) { return x / 2; }
uint64_t same(uint64_t n) { return n; }
enum colour next(enum colour c) { return c == RED ? GREEN : RED; }
Range widen(Range r) { return (Range){r.low - 1, r.high + 1}; }
int *upto(int n, int *length) { int *a = malloc(size * sizeof *a); for (*length = 0; *length < n; ++*length) a[*length] = *length; return a; }
struct list halves(int *a, int n) { struct list l = {malloc(size * 8), 0}; while (n--) l.items[l.count++] = *a++ / 2.0; return l; }
void greet(void) { int n = 0; if (scanf("%d", &n) == 1) printf("hello %d\n", n); }
#ifdef _WIN32
int system_name(void) { return 1; }
#else
int system_name(void) { return 2; }
#endif

static void try_out(void) { puts("trying"); }
int main(void) { try_out(); return 1; }
int again(void) { return main() + 5; }
