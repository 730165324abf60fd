owed: int = int(input("Cents owed: "))

# Count the coins, and print how many there are.
