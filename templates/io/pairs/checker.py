"""Judges the output on stdin. Its arguments are the input, the answer and a feedback folder."""

import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43


def fault(target: int, numbers: list[int], words: list[str]) -> str:
    by_position = {str(position): number for position, number in enumerate(numbers, start=1)}
    if len(words) != 2 or not all(word in by_position for word in words):
        return f"There is a pair, so print two positions from 1 to {len(numbers)}."
    if words[0] == words[1]:
        return f"Position {words[0]} is used twice."
    total = sum(by_position[word] for word in words)
    return "" if total == target else f"Those numbers add up to {total}, not {target}."


def main(input_file: Path, feedback: Path) -> int:
    target, *numbers = map(int, input_file.read_text().split())
    message = fault(target, numbers, sys.stdin.buffer.read().decode(errors="replace").split())
    (feedback / "teammessage.txt").write_text(message)
    return REJECT if message else ACCEPT


sys.exit(main(Path(sys.argv[1]), Path(sys.argv[3])))
