# Every target installs what it needs first. See packaging/setup.sh.

PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=4
SETUP := PYTHON="$(PYTHON)" sh packaging/setup.sh

.PHONY: run test test-slow bench soak docs bridge package package-test

run:
	@$(SETUP) run
	@$(BIN)/roost

test:
	@$(SETUP) test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	sh packaging/check_bridge.sh
	$(PYTEST) -m "not slow"

test-slow:
	@$(SETUP) test
	$(PYTEST) -m slow

bench:
	@$(SETUP) test
	$(BIN)/python -m tests.benchmarks

soak:
	@$(SETUP) test
	$(BIN)/python -m tests.soak

bridge:
	@$(SETUP) test
	npm run --prefix vscode-bridge build

docs:
	@$(SETUP) test
	$(BIN)/python -m tests.support.reference
	$(BIN)/pytest -q tests/ui/screenshots.py

package:
	@$(SETUP) package
	build/venv/bin/python packaging/build.py

package-test:
	@$(SETUP) test
	sh packaging/prove.sh
