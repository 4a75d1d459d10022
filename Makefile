PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint

ifdef SOURCE
run: .venv/installed
	$(BIN)/newstree ingest "$$SOURCE" || [ $$? -eq 3 ]
	$(BIN)/newstree serve --port $(PORT)
else
# The sample has its own database and the default settings, so fiction never mixes with news.
run: export NEWSTREE_DB := sqlite:///sample.db
run: export NEWSTREE_CONFIG := newstree/config.yaml
run: .venv/installed
	$(BIN)/newstree ingest newstree/sample/*.jsonl
	$(BIN)/newstree serve --port $(PORT)
endif

test: .venv/installed-dev
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
