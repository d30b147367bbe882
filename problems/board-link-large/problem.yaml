title: Links on a large board
time_limit: 1s
memory_limit: 256MiB

subtasks:
  - {name: small, points: 40, tests: ["small/*"]}
  - {name: large, points: 60, tests: ["large/*"], requires: [small]}

input: |
  rows: 1..200, columns: 1..200
  repeat rows:
    tile[columns]: 0..99
  q: 1..20000
  repeat q:
    r1: 0..rows-1, c1: 0..columns-1, r2: 0..rows-1, c2: 0..columns-1
validator: {program: small.py, tests: ["small/*"]}
generator: generator.py

# rows, columns, tiles, queries
generate:
  large/sparse: generator.py 200 200 900 20000
  large/crowded: generator.py 200 200 4000 20000
  large/tall: generator.py 200 7 60 5000
  large/wide: generator.py 7 200 60 5000

expect:
  search_per_query.py: {verdict: TLE, score: 40}
  wrong_64_bit_masks.py: {verdict: WA, score: 40}
  wrong_*: [WA, RE]
