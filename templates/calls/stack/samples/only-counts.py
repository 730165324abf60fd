class Stack(list):
    def push(self, item):
        self.append(item)


def is_balanced(text):
    return all(text.count(a) == text.count(b) for a, b in ("()", "[]", "{}"))
