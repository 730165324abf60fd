#include <iostream>
#include <vector>

int main() {
    // The cells, row by row.
    std::vector<int> cells;
    for (int value = 0; std::cin >> value;) cells.push_back(value);

    // Solve the puzzle, and print the board.
}
