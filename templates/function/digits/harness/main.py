import contextlib
import io
import sys

numbers: list[int] = [int(word) for word in sys.stdin.read().split()]

# Importing runs the student's own tests, if they left any at the top level.
with contextlib.redirect_stdout(io.StringIO()):
    from submission import digit_sum  # type: ignore[import-not-found]

for number in numbers:
    print(digit_sum(number))
