title: "TITLE"
time_limit: 1s
memory_limit: 256MiB
interactor: interactor.py

# What a test holds. Only the interactor sees it.
input: |
  secret: 1..1000

# Solutions are expected to get AC, except:
# expect:
#   wrong_*: [WA, RE]
