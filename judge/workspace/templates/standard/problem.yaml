title: "TITLE"
time_limit: 1s
memory_limit: 256MiB

# What an input looks like. add-test and audit hold tests to it; stress makes inputs from it.
# Describe your own input here, or remove the key.
# input: |
#   a: -10^9..10^9, b: -10^9..10^9

# Solutions are expected to get AC, except:
# expect:
#   wrong_*: [WA, RE]
