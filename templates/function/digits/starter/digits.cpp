// Returns the sum of the digits of n, by recursion.
int digitSum([[maybe_unused]] int n) {
    return 0;
}
