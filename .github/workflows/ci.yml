name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default. BAPCtools needs the first.
          python-version: |
            3.13
            3.11
      - run: bash .ci/run

  # No sandbox here, so only the verdicts are checked.
  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make judge
      - run: make .venv/.installed-test
      - run: .venv/bin/pytest tests/sandbox/test_platforms.py
