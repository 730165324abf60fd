from collections import Counter


def count(text):
    return Counter(text.lower().split(" "))


def most_common(text):
    return max(sorted(count(text)), key=count(text).get)
