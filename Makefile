# Needs only Python 3.11+ and make. Every target makes the environment first if it has to.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: run test benchmark lint check-wheel install pins

run: $(READY)
	$(BIN)/crom3top serve $(ARGS)

test: $(READY)
	$(BIN)/pytest -ra -n 2 --dist loadfile $(ARGS)

# Some need R, and DATA=FOLDER of real studies: see docs/benchmarks.md.
benchmark: $(READY)
	$(BIN)/pip install --quiet --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks $(DATA)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: $(READY)
	$(BIN)/python scripts/check_wheel.py

install: $(READY)

# After a change to the dependencies. Versions stay as they are unless ARGS=--upgrade.
pins: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" --quiet -o requirements.txt $(ARGS)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

$(READY): requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes a minute or two."
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "CROM3TOP needs Python 3.11 or newer. Name one: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)
