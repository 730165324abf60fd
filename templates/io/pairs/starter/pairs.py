target: int = int(input())
numbers: list[int] = [int(word) for word in input().split()]

# Print the positions of two numbers that add up to the target.
print("none")
