PYTHON ?= python3
BIN := .venv/bin

.PHONY: example install test test-slow test-all lint quality train tokens package papers

example: install  ## Mine the example papers and show their problems
	$(BIN)/unsolved mine examples/papers --db example.duckdb
	@echo
	@$(BIN)/unsolved show --db example.duckdb

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("unsolved needs Python 3.11 or later; set PYTHON")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q unsolved
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2 -m 'not slow'

test-slow: install  ## The tests that take long, such as those in Chromium, on Ray and under faults
	$(BIN)/pytest --numprocesses 2 -m slow

test-all: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal --durations 15

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

quality: install  ## Measure on the labelled corpus, and fail below the figures in the docs
	$(BIN)/python bench/references.py
	$(BIN)/python bench/graders.py
	$(BIN)/python bench/quality.py

train: install  ## Rebuild the built-in engine's weights from the labelled corpus
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m training

tokens: install  ## Estimate what a model reads of a paper, in both modes
	$(BIN)/python bench/tokens.py

package: install  ## Install the wheel and a git URL outside the checkout, and mine with each
	.ci/package

papers:  ## Typeset the example and test papers again; needs pdflatex
	for tex in examples/source/*.tex tests/source/*.tex; do \
	  work=$$(mktemp -d); \
	  for pass in 1 2 3; do SOURCE_DATE_EPOCH=0 pdflatex -interaction=batchmode -output-directory $$work $$tex || exit 1; done; \
	  cp $$work/*.pdf $$(dirname $$tex)/../papers/; rm -r $$work; \
	done
