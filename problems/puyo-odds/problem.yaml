title: Puyo odds
time_limit: 1s
memory_limit: 256MiB
tolerance: 1e-6

input: |
  repeat 12:
    row: [.RGBPY]{6}
validator: [../puyo-11559/validator.py, has_room.py]
generator: generator.py

expect:
  wrong_*: WA
