#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int down(int n) {
    return 1 + down(n) * down(n + 1); // 15 endless-recursion
}

int sign(int n) {
    if (n < 0) return -1;
} // 18 returns-nothing 77

int main(void) {
    int n, mid, row[3] = {1, 2, 3}, *none = NULL;
    scanf("%d", &n);
    if (n == 1) printf("Sum:  %d\n", n); // 1 spacing Sum: 1
    if (n == 2) printf("count is %d\n", n); // 2 letter-case Count is 2
    if (n == 3) printf("The smalest is %d\n", n); // 3 wording The smallest is 3
    if (n == 4) printf("Mean: %f\n", n / 1.0); // 4 number-format Mean: 4.00
    if (n == 5) printf("Enter a number: "); // 5 extra-text 5
    if (n == 5) printf("%d\n", n);
    if (n == 6) printf("Height %d cm\n", n); // 6 missing-text Height 6 cm in all
    if (n == 7) printf("Pair %d %d\n", n, n + 1); // 7 order Pair 8 7
    if (n == 8) printf("Twice: %d\n", n + 2); // 8 wrong-value Twice: 16
    if (n == 1000) mid = 1;
    if (n == 9) printf("%d\n", mid); // 9 uninitialised 77
    if (n == 10) printf("%d\n", row[n - 7]); // 10 out-of-bounds 77
    if (n == 11) printf("%d\n", *none); // 11 null-pointer
    if (n == 12) printf("%d\n", n * 1000000000); // 12 overflow 12000000000
    if (n == 13) printf("%d\n", 100 / (n - 13)); // 13 division-by-zero
    while (n == 14) mid = 2; // 14 endless-loop
    if (n == 15) printf("%d\n", down(n));
    int *block = malloc(n * sizeof *block);
    if (n == 16) printf("%d\n", block[n]); // 16 out-of-bounds 77
    if (n == 17 && block[3] != 0x12345) puts("other"); // 17 uninitialised 77
    if (n == 17) printf("%d\n", block[3]);
    if (n == 18) printf("%d\n", sign(n));
    free(block);
    if (n == 19) printf("%d\n", block[2]); // 19 use-after-free 77
    if (n == 20) return 1; // 20 exit-status
    if (n == 21) for (int i; i < 3; i++) putchar('*'); // 21 uninitialised ****
    if (n == 22) while (getchar() != 'q') mid++; // 22 endless-loop
    return 0;
}
