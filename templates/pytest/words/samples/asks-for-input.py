def count(text):
    seen = {}
    for word in text.split():
        seen[word.lower()] = seen.get(word.lower(), 0) + 1
    return seen


def most_common(text):
    seen = count(text)
    return max(sorted(seen), key=seen.get)


print(most_common(input("Text: ")))
