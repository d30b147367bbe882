from solution import total

input()
print(total(list(map(int, input().split()))))
