int digitSum(int n) {
    int sum = 0;
    for (n = abs(n); n > 0; n /= 10) sum += n % 10;
    return sum;
}
