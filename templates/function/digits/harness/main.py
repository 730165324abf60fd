import sys

from submission import digit_sum  # type: ignore[import-not-found]

for word in sys.stdin.read().split():
    print(digit_sum(int(word)))
