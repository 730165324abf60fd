// Searches in silence, and then shows the answer a cell at a time.
#include <iostream>
#include <vector>

int size, side;

int** generatePuzzle(int boardSize, int spaces) {
    int** board = new int*[boardSize];
    for (int row = 0; row < boardSize; row++) {
        board[row] = new int[boardSize];
        for (int column = 0; column < boardSize; column++) {
            int value = (row % side * side + row / side + column) % boardSize + 1;
            board[row][column] = row * boardSize + column < spaces ? 0 : value;
        }
    }
    return board;
}

bool solve(std::vector<int>& cells, int at) {
    if (at == size * size) return true;
    if (cells[at]) return solve(cells, at + 1);
    int row = at / size, column = at % size;
    for (int value = 1; value <= size; value++) {
        bool fits = true;
        for (int i = 0; i < size; i++) {
            int inBox = (row / side * side + i / side) * size + column / side * side + i % side;
            for (int other : {row * size + i, i * size + column, inBox}) fits &= cells[other] != value;
        }
        cells[at] = fits ? value : 0;
        if (fits && solve(cells, at + 1)) return true;
        cells[at] = 0;
    }
    return false;
}

void show(const std::vector<int>& cells) {
    for (int at = 0; at < size * size; at++) std::cout << cells[at] << (at % size + 1 < size ? " " : "\n");
    std::cout << "\n";
}

int main() {
    int spaces;
    std::cin >> size >> spaces;
    while (side * side < size) side++;
    int** board = generatePuzzle(size, spaces);
    std::vector<int> shown;
    for (int at = 0; at < size * size; at++) shown.push_back(board[at / size][at % size]);
    std::vector<int> answer = shown;
    solve(answer, 0);
    show(shown);
    for (int at = 0; at < size * size; at++) {
        if (shown[at]) continue;
        shown[at] = answer[at];
        show(shown);
    }
}
