"""Prints one input. Its arguments are a seed and a size."""

import random
import sys


def main(seed: int, size: int) -> None:
    dice = random.Random(seed)
    numbers = [dice.randint(-size, size) for _ in range(size + 1)]
    print(sum(dice.sample(numbers, 2)))
    print(*numbers)


main(int(sys.argv[1]), int(sys.argv[2]))
