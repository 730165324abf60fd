c = -1
while c < 0:
    c = int(input("Cents owed: "))
print("Coins:", c // 25 + c % 25 // 10 + c % 25 % 10)
