// Stands in for the Stanford library's grid.h.

#ifndef STANFORD_STANDIN_GRID_H
#define STANFORD_STANDIN_GRID_H

#include "vector.h"

struct GridLocation {
    GridLocation(int atRow = 0, int atCol = 0) : row(atRow), col(atCol) {}

    std::string toString() const { return 'r' + std::to_string(row) + 'c' + std::to_string(col); }

    friend bool operator==(GridLocation a, GridLocation b) {
        return a.row == b.row && a.col == b.col;
    }
    friend bool operator!=(GridLocation a, GridLocation b) { return !(a == b); }
    friend bool operator<(GridLocation a, GridLocation b) {
        return a.row != b.row ? a.row < b.row : a.col < b.col;
    }
    friend int hashCode(GridLocation at) { return ::hashCode(at.row * 1021LL + at.col); }
    friend std::ostream& operator<<(std::ostream& out, GridLocation at) {
        return out << at.toString();
    }

    int row;
    int col;
};

// Iterates over its cells row by row.
template <typename T>
class Grid {
    // What grid[row] returns, so that grid[row][col] can check both indexes.
    template <typename Owner>
    struct Row {
        auto& operator[](int col) const { return grid[GridLocation(row, col)]; }
        int size() const { return grid.numCols(); }

        Owner& grid;
        int row;
    };

public:
    // How the grader knows it from a student's own Grid, and passes it a list of lists.
    using StanfordRow = Vector<T>;

    Grid() = default;
    Grid(int rows, int cols, const T& value = T()) : rows_(rows), cols_(cols) {
        if (rows < 0 || cols < 0) ::error("Grid: the dimensions cannot be negative");
        cells_ = Vector<T>(rows * cols, value);
    }
    Grid(std::initializer_list<std::initializer_list<T>> rows) {
        for (const auto& row : rows) {
            const int length = static_cast<int>(row.size());
            if (rows_++ > 0 && length != cols_) ::error("Grid: the rows differ in length");
            cols_ = length;
            for (const T& value : row) cells_.add(value);
        }
    }

    int numRows() const { return rows_; }
    int numCols() const { return cols_; }
    int height() const { return rows_; }
    int width() const { return cols_; }
    int size() const { return cells_.size(); }
    bool isEmpty() const { return cells_.isEmpty(); }
    bool inBounds(GridLocation at) const { return inBounds(at.row, at.col); }
    bool inBounds(int row, int col) const {
        return row >= 0 && row < rows_ && col >= 0 && col < cols_;
    }

    Row<Grid> operator[](int row) { return {*this, row}; }
    Row<const Grid> operator[](int row) const { return {*this, row}; }
    T& operator[](GridLocation at) { return cells_[indexOf(at)]; }
    const T& operator[](GridLocation at) const { return cells_[indexOf(at)]; }
    const T& get(GridLocation at) const { return (*this)[at]; }
    const T& get(int row, int col) const { return (*this)[row][col]; }
    void set(GridLocation at, const T& value) { (*this)[at] = value; }
    void set(int row, int col, const T& value) { (*this)[row][col] = value; }

    void fill(const T& value) { std::fill(begin(), end(), value); }
    void clear() { fill(T()); }
    void resize(int rows, int cols, bool retain = false) {
        Grid resized(rows, cols);
        if (retain) {
            for (GridLocation at : locations()) {
                if (resized.inBounds(at)) resized[at] = get(at);
            }
        }
        *this = std::move(resized);
    }

    auto begin() { return cells_.begin(); }
    auto end() { return cells_.end(); }
    auto begin() const { return cells_.begin(); }
    auto end() const { return cells_.end(); }
    Vector<GridLocation> locations() const {
        Vector<GridLocation> all;
        for (int index = 0; index < size(); index++) all.add({index / cols_, index % cols_});
        return all;
    }
    template <typename Function>
    void mapAll(Function function) const {
        cells_.mapAll(function);
    }

    std::string toString() const { return asRows().toString(); }
    std::string toString2D() const {
        std::string text;
        for (const auto& row : asRows()) text += (text.empty() ? "" : ",\n ") + row.toString();
        return '{' + text + '}';
    }

    bool equals(const Grid& other) const {
        return rows_ == other.rows_ && cols_ == other.cols_ && cells_ == other.cells_;
    }
    friend bool operator==(const Grid& a, const Grid& b) { return a.equals(b); }
    friend bool operator!=(const Grid& a, const Grid& b) { return !a.equals(b); }
    friend bool operator<(const Grid& a, const Grid& b) {
        if (a.rows_ != b.rows_) return a.rows_ < b.rows_;
        return a.cols_ != b.cols_ ? a.cols_ < b.cols_ : a.cells_ < b.cells_;
    }
    friend int hashCode(const Grid& grid) { return hashCode(grid.cells_); }
    friend std::ostream& operator<<(std::ostream& out, const Grid& grid) {
        return out << grid.asRows();
    }

private:
    int indexOf(GridLocation at) const {
        stanford_standin::checkIndex("Grid row", at.row, rows_);
        stanford_standin::checkIndex("Grid column", at.col, cols_);
        return at.row * cols_ + at.col;
    }

    Vector<Vector<T>> asRows() const {
        Vector<Vector<T>> rows;
        for (int row = 0; row < rows_; row++) rows.add(cells_.subList(row * cols_, cols_));
        return rows;
    }

    int rows_ = 0;
    int cols_ = 0;
    Vector<T> cells_;
};

#endif
