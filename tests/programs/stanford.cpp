// Exercises the Stanford stand-ins. Prints `ok`, or else the checks that failed.

#include <iostream>
#include <sstream>
#include <string>

#include "console.h"
#include "error.h"
#include "grid.h"
#include "hashmap.h"
#include "hashset.h"
#include "map.h"
#include "queue.h"
#include "random.h"
#include "set.h"
#include "simpio.h"
#include "stack.h"
#include "strlib.h"
#include "vector.h"

using namespace std;

int failures = 0;

void check(bool holds, int line) {
    if (holds) return;
    cout << "failed on line " << line << endl;
    failures++;
}

template <typename Action>
bool throws(Action action) {
    try {
        action();
    } catch (const ErrorException& problem) {
        return !problem.getMessage().empty();
    }
    return false;
}

#define CHECK(...) check((__VA_ARGS__), __LINE__)
#define CHECK_THROWS(...) check(throws([&] { __VA_ARGS__; }), __LINE__)

// Hashable but not ordered.
struct Point {
    int x, y;
};
bool operator==(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y; }
int hashCode(const Point& point) { return hashCode(point.x) + point.y; }

// Neither comparable nor printable, and incomplete where it is used.
struct Tree {
    Vector<Tree> children;
    Map<int, Tree> named;
};

void vectors() {
    Vector<int> numbers = {3, 1};
    numbers.add(2);
    numbers.insert(3, 9);
    numbers += 7, 8;
    CHECK(numbers.remove(0) == 3 && numbers.toString() == "{1, 2, 9, 7, 8}");
    CHECK(numbers.subList(1, 2) == Vector<int>{2, 9} && numbers.subList(5).isEmpty());
    CHECK(numbers.contains(9) && numbers.indexOf(4) == -1 && numbers.get(1) == 2);
    numbers.shuffle();
    numbers.sort();
    numbers += numbers;
    CHECK(numbers.size() == 10 && numbers.lastIndexOf(1) == 5 && (numbers + 4).back() == 4);
    CHECK_THROWS(numbers[10]);
    CHECK_THROWS(numbers.insert(-1, 0));
    CHECK_THROWS(numbers.subList(8, 3));

    Vector<bool> used(10, false);
    bool& third = used[2];
    third = true;
    CHECK(used[2] && !used[3] && Vector<int>(3).toString() == "{0, 0, 0}");
    CHECK((Vector<string>{"a", "b"} + "c").toString() == R"({"a", "b", "c"})");

    Tree tree;
    tree.children.add(Tree());
    tree.named[1] = Tree();
    CHECK(tree.children.size() == 1 && tree.named.size() == 1);
}

template <typename Digits>
void sets() {
    Digits digits = {1, 2, 3};
    digits += 4, 5, 6;
    digits -= 5, 6;
    digits.remove(1);
    CHECK(digits == Digits{2, 3, 4} && digits.contains(digits.first()));
    CHECK(digits - 3 + 9 == Digits{2, 4, 9} && digits * Digits{4, 5} == Digits{4});
    CHECK(Digits{2}.isSubsetOf(digits) && (digits - digits).isEmpty());
    CHECK(digits.contains(randomElement(digits)));
    digits -= digits;
    CHECK_THROWS(digits.first());
}

template <typename Table>
void maps() {
    Table table = {{'A', 1}, {'B', 2}};
    table['C']++;
    table.put('A', 5);
    table.remove('B');
    const Table& fixed = table;
    CHECK(fixed['Z'] == 0 && table.get('Y') == 0 && !table.containsKey('Z'));
    int total = 0;
    for (char key : table) total += table[key];
    CHECK(total == 6 && table.keys().size() == 2 && table.values().contains(5));
    CHECK((table - Table{{'A', 5}, {'C', 2}}).toString() == "{C:1}");
}

void nesting() {
    Set<Vector<int>> paths = {{2}, {1, 5}};
    CHECK(paths.toString() == "{{1, 5}, {2}}");
    Map<Set<char>, Stack<int>> stacks;
    stacks[{'a'}].push(1);
    CHECK(stacks.toString() == "{{a}:{1}}");
    CHECK(HashSet<HashSet<int>>{{1, 2, 30}, {30, 2, 1}}.size() == 1);
    CHECK(HashSet<Map<string, int>>{{{"a", 1}}, {{"a", 2}}}.size() == 2);
    CHECK(HashMap<Vector<Point>, int>{{{{1, 2}}, 3}}.get({{1, 2}}) == 3);
    CHECK(Set<Grid<int>>{Grid<int>(1, 2), Grid<int>(2, 1)}.size() == 2);
    CHECK(HashSet<Grid<bool>>{Grid<bool>(1, 2), Grid<bool>(1, 2)}.size() == 1);
    CHECK(HashSet<GridLocation>{{1, 2}, {2, 1}}.contains({2, 1}));
}

void stacksAndQueues() {
    Stack<int> stack = {1, 2};
    stack.push(3);
    CHECK(stack.pop() == 3 && stack.peek() == 2 && stack.toString() == "{1, 2}");
    Queue<int> queue;
    for (int value : stack) queue.enqueue(value);
    CHECK(queue.dequeue() == 1 && queue.peek() == 2 && queue.toString() == "{2}");
    CHECK_THROWS(Stack<int>().pop());
    CHECK_THROWS(Queue<int>().peek());
}

void grids() {
    Grid<int> grid = {{1, 2, 3}, {4, 5, 6}};
    grid[1][0] = 9;
    CHECK(grid.numRows() == 2 && grid.numCols() == 3 && grid.get(1, 0) == 9);
    CHECK_THROWS(grid[0][3]);
    grid.resize(3, 1, true);
    CHECK(grid.toString() == "{{1}, {9}, {0}}" && !grid.inBounds(0, 1));
    Grid<bool> marks(2, 2);
    marks[GridLocation(1, 1)] = true;
    int marked = 0;
    for (bool mark : marks) marked += mark;
    CHECK(marked == 1);
}

void strings() {
    CHECK(stringToInteger("0089") == 89 && stringToInteger(" -7 ") == -7);
    CHECK_THROWS(stringToInteger("12A"));
    CHECK_THROWS(stringToInteger(""));
    CHECK_THROWS(stringToInteger("2147483648"));
    CHECK(integerToString(-5) == "-5" && realToString(stringToReal("2.50")) == "2.5");
    CHECK(stringIsInteger("12") && !stringIsReal("nan") && charToInteger(integerToChar(4)) == 4);
    CHECK(toUpperCase(trim(" ab\n")) == "AB" && trim("  ").empty() && equalsIgnoreCase("a", "A"));
    CHECK(startsWith("abc", "ab") && endsWith("abc", 'c') && !endsWith("c", string("bc")));
    CHECK(stringIndexOf("abc", "z") == -1 && stringReplace("aba", "a", "aa") == "aabaa");
    CHECK(stringJoin(stringSplit("a,,b", ","), '-') == "a--b");
}

void randomness() {
    setRandomSeed(1);
    const int first = randomInteger(0, 1000000);
    setRandomSeed(1);
    CHECK(randomInteger(0, 1000000) == first && randomChance(1) && !randomChance(0));
    Set<int> seen;
    for (int draw = 0; draw < 200; draw++) seen += randomInteger(-1, 1);
    CHECK(seen == Set<int>{-1, 0, 1});
}

void prompts() {
    istringstream typed("nine\n99\n9\r\nsome words\nmaybe\nYes\n");
    ostringstream shown;
    streambuf* const keyboard = cin.rdbuf(typed.rdbuf());
    streambuf* const screen = cout.rdbuf(shown.rdbuf());
    const bool answered =
        getIntegerBetween("Size?", 1, 25) == 9 && getLine() == "some words" && getYesOrNo();
    const bool stopsAtTheEnd = throws([] { getInteger(); });
    cin.rdbuf(keyboard);
    cout.rdbuf(screen);
    CHECK(answered && stopsAtTheEnd && startsWith(shown.str(), "Size? Illegal integer"));
}

int main() {
    vectors();
    sets<Set<int>>();
    sets<HashSet<int>>();
    maps<Map<char, int>>();
    maps<HashMap<char, int>>();
    nesting();
    stacksAndQueues();
    grids();
    strings();
    randomness();
    prompts();
    if (failures == 0) cout << "ok" << endl;
    return failures == 0 ? 0 : 1;
}
