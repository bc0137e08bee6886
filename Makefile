PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark install

demo: install
	$(BIN)/claimeval demo

test: .venv/dev-installed
	$(BIN)/python -m pytest

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

benchmark: .venv/psl-installed
	$(BIN)/python -m benchmarks.speed

install: .venv/installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q claimeval
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q claimeval
	touch $@ .venv/installed

# Only PSL's jar is used. Its Python side would bring pandas, which slows the Neo4j driver's import.
.venv/psl-installed: | .venv/dev-installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps pslpython==2.4.1 jpype1
	touch $@
