def down(n):
    return 1 + down(n + 1)  # 15 endless-recursion


def unset():
    total += 1  # 9 uninitialised


n = int(input())
if n == 1: print("Sum: ", n)  # 1 spacing Sum: 1
if n == 2: print(f"count is {n}")  # 2 letter-case Count is 2
if n == 3: print("The smalest is " + str(n))  # 3 wording The smallest is 3
if n == 4: print("Mean:", n / 1)  # 4 number-format Mean: 4.00
if n == 5: input("Enter a number: ")  # 5 extra-text 5
if n == 5: print(n)
if n == 6: print("Height %d cm" % n)  # 6 missing-text Height 6 cm in all
if n == 7: print("Pair", n, n + 1)  # 7 order Pair 8 7
if n == 8: print("Twice: {}".format(n + 2))  # 8 wrong-value Twice: 16
if n == 9: unset()
if n == 10: print([1, 2, 3][n])  # 10 out-of-bounds
if n == 11: print([2, 1].sort().pop())  # 11 null-pointer
if n == 12: print(2.0 ** (n * 1000))  # 12 overflow
if n == 13: print(100 / (n - 13))  # 13 division-by-zero
for _ in range(2000):
    low, high = 0, n
    while n == 14 and low < high:  # 14 endless-loop
        low = (low + high) // 2
if n == 15: down(n)
if n == 16:
    import json
    json.loads("x")  # 16 exception
if n == 17:
    try:
        int("x")
    except ValueError:
        print({}[n])  # 17 exception
if n == 18: print(input(), input())  # 18 exception 77
