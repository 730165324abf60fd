#include <iostream>
using namespace std;

int digitSum(int n) {
    if (n < 0) return digitSum(-n);
    return n < 10 ? n : n % 10 + digitSum(n / 10);
}

int main() {
    cout << "testing: " << digitSum(123) << endl;
}
