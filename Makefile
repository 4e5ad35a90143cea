PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pango coverage benchmark

demo: .venv/installed pango
	$(BIN)/reportgen demo

test: .venv/installed-dev pango
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

coverage: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.coverage --jobs -1
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.cv_study
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.alarms_study

benchmark: .venv-benchmark/installed pango
	$(BIN)/python -m benchmarks.speed .venv-benchmark/bin/python

pango: .venv/installed
	@sh .ci/pango $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@

# The peers get an environment of their own, since evidently does not import under pandas 3.
.venv-benchmark/installed:
	$(PYTHON) -m venv .venv-benchmark
	.venv-benchmark/bin/pip install --quiet evidently rapidstats "pandas<3"
	touch $@
