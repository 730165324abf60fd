#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Node { int value; Node *next; };

template <class T> T down(T n) {
    return 1 + down(n) * down(n + 1); // 15 endless-recursion
}

int main() {
    int n, total;
    cin >> n;
    vector<int> row{1, 2, 3};
    Node *none = nullptr;
    if (n == 1) cout << "Sum:  " << n << endl; // 1 spacing Sum: 1
    if (n == 2) cout << "count is " << n << endl; // 2 letter-case Count is 2
    if (n == 3) cout << "The smalest is " << n << endl; // 3 wording The smallest is 3
    if (n == 4) cout << "Mean: " << n / 1.0 << endl; // 4 number-format Mean: 4.00
    if (n == 5) cout << "Enter a number: "; // 5 extra-text 5
    if (n == 5) cout << n << endl;
    if (n == 6) cout << "Height " << n << " cm" << endl; // 6 missing-text Height 6 cm in all
    if (n == 7) cout << "Pair " << n << " " << n + 1 << endl; // 7 order Pair 8 7
    if (n == 8) cout << "Twice: " << n + 2 << endl; // 8 wrong-value Twice: 16
    if (n == 9) for (int value : row) total += value; // 9 uninitialised 77
    if (n == 9) cout << total << endl;
    if (n == 10) cout << row[n - 7] << endl; // 10 out-of-bounds 77
    if (n == 11) cout << none->value << endl; // 11 null-pointer
    if (n == 12) cout << n * 1000000000 << endl; // 12 overflow 12000000000
    if (n == 13) cout << 100 / (n - 13) << endl; // 13 division-by-zero
    while (n == 14) cout << "again\n"; // 14 endless-loop
    if (n == 15) cout << down(n) << endl;
    if (n == 16) cout << row.at(n) << endl; // 16 out-of-bounds
    if (n == 17) cout << stoi(string("x")) << endl; // 17 exception
}
