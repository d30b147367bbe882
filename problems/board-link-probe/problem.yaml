title: Links on a hidden board
time_limit: 1s
memory_limit: 256MiB
interactor: interactor.py

input: |
  repeat 10:
    tile[10]: 0..99
  r1: 0..9, c1: 0..9, r2: 0..9, c2: 0..9
generator: generator.py

expect:
  wrong_*: WA
