PYTHON ?= python3
BIN := .venv/bin
TREE := build/lint

.PHONY: demo test lint benchmark install

demo: install
	$(BIN)/claimeval demo

test: .venv/dev-installed
	$(BIN)/python -m pytest

# mypy and import-linter need the three source folders as one package, the way the wheel installs them.
lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TREE)/claimeval && mkdir -p $(TREE)/claimeval
	ln -s $(addprefix ../../../,$(wildcard claimeval/*) cypher service) $(TREE)/claimeval
	cd $(TREE) && ../../$(BIN)/mypy --config-file ../../pyproject.toml
	cd $(TREE) && ../../$(BIN)/lint-imports --no-logo ../../pyproject.toml

benchmark: .venv/psl-installed
	$(BIN)/python -m benchmarks.speed

install: .venv/installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q claimeval service
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q claimeval service
	touch $@ .venv/installed

# Only PSL's jar is used. Its Python side would bring pandas, which slows the Neo4j driver's import.
.venv/psl-installed: | .venv/dev-installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps pslpython==2.4.1 jpype1
	touch $@
