def count(text):
    words = text.split()
    return {word: words.count(word) for word in words}


def most_common(text):
    return max(sorted(text.split()), key=text.split().count)
