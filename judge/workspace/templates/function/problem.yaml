title: "TITLE"
time_limit: 2s
memory_limit: 256MiB

# A solution is only a function. Its language's folder here adds the program that calls it.
# If Python is the only language, `function: total` needs no such program.
supplied: graders

# What the graders read.
input: |
  n: 1..1000
  a[n]: -10^9..10^9
