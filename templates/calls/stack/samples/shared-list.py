class Stack:
    items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def __len__(self):
        return len(self.items)


def is_balanced(text):
    stack = Stack()
    for c in text:
        if c in "([{":
            stack.push(c)
        elif c in ")]}":
            if len(stack) == 0 or stack.pop() + c not in ("()", "[]", "{}"):
                return False
    return len(stack) == 0
