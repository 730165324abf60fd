from collections import Counter


def count(text: str) -> dict[str, int]:
    return dict(Counter(text.lower().split()))


def most_common(text: str) -> str:
    counts = count(text)
    if not counts:
        raise ValueError("there is no word")
    return min(counts, key=lambda word: (-counts[word], word))
