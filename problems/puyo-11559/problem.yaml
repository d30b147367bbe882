title: Puyo Puyo
source: https://www.acmicpc.net/problem/11559
time_limit: 1s
memory_limit: 256MiB

input: |
  repeat 12:
    row: [.RGBPY]{6}
validator: validator.py
generator: generator.py

expect:
  wrong_*: WA
