PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint benchmark docs standard-space

demo: .venv/installed
	$(BIN)/python demos/asymmetry.py
	$(BIN)/python demos/disagreement.py

test: .venv/installed
	$(BIN)/python -m pytest -q

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks

docs: .venv/installed
	$(BIN)/python docs/generate.py

standard-space: .venv/installed
	$(BIN)/python datasets/build_standard_space.py

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q prpy
	touch $@
