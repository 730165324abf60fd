// A cryptarithm solver of ordinary size and habits, as a yardstick for build times.

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

using namespace std;

struct Puzzle {
    vector<string> words;
    vector<char> letters;
    map<char, int> digits;
    vector<bool> used;
};

// The letters in the order in which a column-by-column addition meets them.
vector<char> lettersFromTheRight(const vector<string>& words) {
    size_t longest = 0;
    for (const string& word : words) {
        longest = max(longest, word.size());
    }
    vector<char> letters;
    for (size_t column = 0; column < longest; column++) {
        for (const string& word : words) {
            if (column >= word.size()) continue;
            char letter = word[word.size() - 1 - column];
            if (find(letters.begin(), letters.end(), letter) == letters.end()) {
                letters.push_back(letter);
            }
        }
    }
    return letters;
}

// 0 beyond the word's left end, and -1 for a letter with no digit yet.
int digitAt(const Puzzle& puzzle, const string& word, size_t column) {
    if (column >= word.size()) return 0;
    auto found = puzzle.digits.find(word[word.size() - 1 - column]);
    return found == puzzle.digits.end() ? -1 : found->second;
}

// Whether the columns that are filled in add up.
bool mayAddUp(const Puzzle& puzzle) {
    size_t longest = 0;
    for (const string& word : puzzle.words) {
        longest = max(longest, word.size());
    }
    int carry = 0;
    for (size_t column = 0; column < longest; column++) {
        int first = digitAt(puzzle, puzzle.words[0], column);
        int second = digitAt(puzzle, puzzle.words[1], column);
        int sum = digitAt(puzzle, puzzle.words[2], column);
        if (first < 0 || second < 0 || sum < 0) return true;
        if ((first + second + carry) % 10 != sum) return false;
        carry = (first + second + carry) / 10;
    }
    return carry == 0;
}

bool search(Puzzle& puzzle, size_t next) {
    if (!mayAddUp(puzzle)) return false;
    if (next == puzzle.letters.size()) return true;
    char letter = puzzle.letters[next];
    for (int digit = 0; digit < 10; digit++) {
        if (puzzle.used[digit]) continue;
        puzzle.used[digit] = true;
        puzzle.digits[letter] = digit;
        if (search(puzzle, next + 1)) return true;
        puzzle.digits.erase(letter);
        puzzle.used[digit] = false;
    }
    return false;
}

string asNumber(const Puzzle& puzzle, const string& word) {
    string number;
    for (char letter : word) {
        number += to_string(puzzle.digits.at(letter));
    }
    return number;
}

int main() {
    Puzzle puzzle;
    puzzle.words.resize(3);
    for (string& word : puzzle.words) {
        cin >> word;
    }
    puzzle.letters = lettersFromTheRight(puzzle.words);
    puzzle.used.assign(10, false);
    if (puzzle.letters.size() > 10 || !search(puzzle, 0)) {
        return 0;
    }
    cout << asNumber(puzzle, puzzle.words[0]) << " + ";
    cout << asNumber(puzzle, puzzle.words[1]) << " = ";
    cout << asNumber(puzzle, puzzle.words[2]) << endl;
    return 0;
}
