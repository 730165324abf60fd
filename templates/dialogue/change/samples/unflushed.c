#include <stdio.h>

int main(void) {
    int c;
    do {
        printf("Cents owed: ");
        scanf("%d", &c);
    } while (c < 0);
    printf("Coins: %d\n", c / 25 + c % 25 / 10 + c % 25 % 10 / 5 + c % 5);
}
