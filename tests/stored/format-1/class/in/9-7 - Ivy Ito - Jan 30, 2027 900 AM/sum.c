#include <stdio.h>
#include <stdlib.h>
int a, b;
int main(void) { scanf("%d %d", &a, &b); printf("%d\n", abs(a) + abs(b)); }
