c = int(input("Cents owed: "))
if c < 0:
    c = int(input("Cents owed: "))
print("Coins:", c // 25 + c % 25 // 10 + c % 25 % 10 // 5 + c % 5)
