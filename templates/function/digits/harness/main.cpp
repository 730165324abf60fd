#include <cstdio>

int digitSum(int n);

int main() {
    for (int n = 0; std::scanf("%d", &n) == 1;) std::printf("%d\n", digitSum(n));
}
