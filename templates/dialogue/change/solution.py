def fewest_coins(cents: int) -> int:
    count = 0
    for coin in (25, 10, 5, 1):
        count += cents // coin
        cents %= coin
    return count


owed = -1
while owed < 0:
    owed = int(input("Cents owed: "))
print("Coins:", fewest_coins(owed))
