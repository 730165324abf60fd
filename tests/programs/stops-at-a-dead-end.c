// A depth-first search that undoes nothing. On this puzzle it guesses seven times, and then is stuck.
#include <stdio.h>
#include <string.h>

char cells[] = "602834009000109600159672834720301500000000020090700041200415900405007283000080400";

void show(void) {
    for (int i = 0; i < 81; i++) printf("%c%c", cells[i], i % 9 == 8 ? '\n' : ' ');
    puts("");
}

int fits(int cell, char value) {
    for (int i = 0; i < 81; i++) {
        int in_box = i / 27 == cell / 27 && i % 9 / 3 == cell % 9 / 3;
        if (cells[i] == value && (i / 9 == cell / 9 || i % 9 == cell % 9 || in_box)) return 0;
    }
    return 1;
}

int solve(void) {
    char* empty = strchr(cells, '0');
    if (!empty) return 1;
    for (char value = '1'; value <= '9'; value++) {
        if (!fits(empty - cells, value)) continue;
        *empty = value;
        show();
        if (solve()) return 1;
    }
    return 0;
}

int main(void) {
    int size, count;
    if (scanf("%d %d", &size, &count) != 2) return 1;
    show();
    solve();
}
