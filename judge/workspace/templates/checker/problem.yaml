title: "TITLE"
time_limit: 1s
memory_limit: 256MiB
checker: checker.py

# What an input looks like. add-test and audit hold tests to it; stress makes inputs from it.
input: |
  n: 2..10^9

# Solutions are expected to get AC, except:
# expect:
#   wrong_*: [WA, RE]
