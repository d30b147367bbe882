title: Lianliankan link check
time_limit: 1s
memory_limit: 256MiB

input: |
  repeat 10:
    tile[10]: 0..99
  q: 1..100
  repeat q:
    r1: 0..9, c1: 0..9, r2: 0..9, c2: 0..9
generator: generator.py

expect:
  wrong_*: WA
