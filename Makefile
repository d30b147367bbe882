PYTHON ?= python3
PYTHON313 ?= python3.13
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Passed as environment variables and never as shell text, so any path is safe.
override JUDGE_P := $(value P)
override JUDGE_FILE := $(value FILE)
override JUDGE_IN := $(value IN)
override JUDGE_OUT := $(value OUT)
override JUDGE_NAME := $(if $(filter command line,$(origin NAME)),$(value NAME))
export JUDGE_P JUDGE_FILE JUDGE_IN JUDGE_OUT JUDGE_NAME
unexport P FILE IN OUT NAME

# Of the usual shells, only bash expands the ~ in FILE=~/x.py.
PATHS := path() { case $$1 in "~"|"~/"*) printf %s "$$HOME$${1\#?}";; *) printf %s "$$1";; esac; };

# An environment holds its own path, so one that was moved or copied must be made again.
MOVED := $(shell here="$$(pwd -P)/$(BIN)/python"; [ ! -f $(VENV)/pyvenv.cfg ] || { [ -x "$$here" ] \
	&& grep -qsF -e "!$$here" -e "' $$here" -e "\"$$here" $(BIN)/judge; } || echo moved)

.PHONY: judge submit add-test serve setup test test-all bapctools lint bench moved

judge: setup
	@$(PATHS) $(BIN)/judge run $${JUDGE_P:+-- "$$(path "$$JUDGE_P")"}

submit: setup
	@[ -n "$$JUDGE_P" ] && [ -n "$$JUDGE_FILE" ] || { echo "usage: make submit P=id FILE=path" >&2; exit 2; }
	@$(PATHS) $(BIN)/judge submit -- "$$(path "$$JUDGE_P")" "$$(path "$$JUDGE_FILE")"

add-test: setup
	@[ -n "$$JUDGE_P" ] || { echo "usage: make add-test P=id [IN=path] [OUT=path] [NAME=name]" >&2; exit 2; }
	@$(PATHS) $(BIN)/judge add-test $${JUDGE_IN:+"--input=$$(path "$$JUDGE_IN")"} \
		$${JUDGE_OUT:+"--output=$$(path "$$JUDGE_OUT")"} $${JUDGE_NAME:+"--name=$$JUDGE_NAME"} \
		-- "$$(path "$$JUDGE_P")"

serve: setup
	@$(PATHS) $(BIN)/judge serve $${JUDGE_FILE:+-- "$$(path "$$JUDGE_FILE")"}

setup: $(VENV)/.installed

# Many tests wait for a limit to pass, so there are more workers than two cores.
test: $(VENV)/.installed-test
	$(BIN)/pytest -n 4 -m "not slow"

test-all: test $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 -m slow

# The slow tests run BAPCtools on exported packages. It needs Python 3.13, so it lives apart.
bapctools: $(VENV)/bapctools/.installed

$(VENV)/bapctools/.installed: $(VENV)/.installed requirements-bapctools.txt
	@echo "Installing requirements-bapctools.txt ..." >&2
	@"$(PYTHON313)" -m venv --clear $(VENV)/bapctools
	@$(VENV)/bapctools/bin/python -m pip install --quiet --disable-pip-version-check \
		--requirement requirements-bapctools.txt >&2
	@touch $@

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m benchmarks $(ONLY)

$(VENV)/.installed: pyproject.toml $(MOVED)
	@echo "Setting up $(VENV) ..." >&2
	@$(PYTHON) -m venv $(if $(MOVED),--clear) $(VENV)
	@$(PIP) --editable . >&2
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed requirements-%.txt requirements-test.txt
	@echo "Installing requirements-$*.txt ..." >&2
	@$(PIP) --requirement requirements-$*.txt >&2
	@touch $@
