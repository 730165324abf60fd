t = int(input())
a = list(map(int, input().split()))
for i in range(1, len(a)):
    if a[i - 1] + a[i] == t:
        print(i, i + 1)
        break
else:
    print("none")
