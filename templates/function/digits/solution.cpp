int digitSum(int n) {
    if (n == 0) return 0;
    const int last = n % 10;
    return (last < 0 ? -last : last) + digitSum(n / 10);
}
