"""Prints one call. Its arguments are a seed and a size."""

import random
import sys


def main(seed: int, size: int) -> None:
    dice = random.Random(seed)
    text = ""
    for _ in range(size):
        at = dice.randint(0, len(text))
        text = text[:at] + dice.choice(["()", "[]", "{}"]) + text[at:]
    if dice.random() < 0.5:
        text = text[:-1]
    print(f"is_balanced({text!r})")


main(int(sys.argv[1]), int(sys.argv[2]))
