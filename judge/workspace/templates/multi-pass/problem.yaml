title: "TITLE"
time_limit: 1s
memory_limit: 256MiB

# The solution runs twice for each test. The checker makes the second input from the first output.
passes: 2
checker: {program: checker.py, protocol: kattis}

# What the first input looks like.
input: |
  "encode", n: 0..10^9
