OPENING = {")": "(", "]": "[", "}": "{"}


class Stack:
    def __init__(self) -> None:
        self.items: list[object] = []

    def push(self, item: object) -> None:
        self.items.append(item)

    def pop(self) -> object:
        return self.items.pop()

    def __len__(self) -> int:
        return len(self.items)


def is_balanced(text: str) -> bool:
    stack = Stack()
    for symbol in text:
        if symbol in OPENING.values():
            stack.push(symbol)
        elif symbol in OPENING and (not stack or stack.pop() != OPENING[symbol]):
            return False
    return not stack
