t = int(input())
a = list(map(int, input().split()))
answer = "none"
for i in range(len(a)):
    for j in range(i + 1):
        if a[i] + a[j] == t:
            answer = f"{i + 1} {j + 1}"
print(answer)
