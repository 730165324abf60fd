class Stack(list):
    def push(self, item):
        self.append(item)


def is_balanced(text):
    stack = Stack()
    for c in text:
        if c in "([{":
            stack.push(c)
        elif c in ")]}":
            if len(stack) == 0 or stack.pop() + c not in ("()", "[]", "{}"):
                return False
    return len(stack) == 0


print(is_balanced(input("Brackets: ")))
