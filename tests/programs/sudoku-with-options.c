/* A right Sudoku program. A test defines one of these macros to give it a fault or a habit. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef REFUSES
#define REFUSES 0
#endif
#ifndef BOX_REACH
#define BOX_REACH side
#endif
#ifndef BEFORE_PUZZLE
#define BEFORE_PUZZLE
#endif
#ifndef BEFORE_SEARCH
#define BEFORE_SEARCH
#endif
#ifndef AFTER_SEARCH
#define AFTER_SEARCH
#endif
#ifndef SHOWS_CANDIDATES
#define SHOWS_CANDIDATES 0
#endif
#ifndef CHECKS_LATE
#define CHECKS_LATE 0
#endif
#ifndef PRINT
#define PRINT(value) printf("%3d", value)
#endif

int size, empty, side, cells[64 * 64];

void show(void) {
    for (int at = 0; at < size * size; at++) {
        PRINT(cells[at]);
        if (at % size == size - 1) puts("");
    }
    puts("");
}

int clashes(int at) {
    int row = at / size, column = at % size;
    for (int i = 0; i < size; i++) {
        int inBox = (row - row % side + i / side) * size + column - column % side + i % side;
        if (i / side >= BOX_REACH || i % side >= BOX_REACH) inBox = at;
        int peers[] = {row * size + i, i * size + column, inBox};
        for (int k = 0; k < 3; k++)
            if (peers[k] != at && cells[peers[k]] == cells[at]) return 1;
    }
    return 0;
}

int search(int at, int previous) {
    while (at < size * size && cells[at]) at++;
    if (at == size * size) return previous < 0 || !clashes(previous);
    for (cells[at] = 1; cells[at] <= size; cells[at]++) {
        int isRefused = CHECKS_LATE ? 0 : clashes(at);
        if (!isRefused || SHOWS_CANDIDATES) show();
        if (CHECKS_LATE && previous >= 0) {
            int value = cells[at];
            cells[at] = 0;
            if (clashes(previous)) return 0;
            cells[at] = value;
        }
        if (!isRefused && search(at + 1, at)) return 1;
    }
    cells[at] = 0;
    return 0;
}

int main(void) {
    if (scanf("%d %d", &size, &empty) != 2 || size > 64) return 1;
    while (side * side < size) side++;
    if (size < 1 || side * side != size || empty < 0 || empty > size * size || REFUSES) return 1;
    srand(time(NULL));
    BEFORE_PUZZLE;
    for (int at = 0, shift = rand() % size; at < size * size; at++)
        cells[at] = (at / size * side + at / size / side + at + shift) % size + 1;
    for (int left = empty; left > 0;) {
        int at = rand() % (size * size);
        left -= cells[at] != 0;
        cells[at] = 0;
    }
    show();
    BEFORE_SEARCH;
    search(0, -1);
    AFTER_SEARCH;
    show();
}
