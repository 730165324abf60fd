def find_pair(numbers: list[int], target: int) -> str:
    seen: dict[int, int] = {}
    for position, number in enumerate(numbers, start=1):
        if target - number in seen:
            return f"{seen[target - number]} {position}"
        seen[number] = position
    return "none"


wanted = int(input())
print(find_pair([int(word) for word in input().split()], wanted))
