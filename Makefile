# Each target sets up what it needs in .venv. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
QUESTION := A라인 설비 전체 점검해줘
MODEL := local:HuggingFaceTB/SmolLM2-1.7B-Instruct

.PHONY: demo demo-web demo-live demo-model test test-servers test-model bench

demo: .venv/base
	@$(BIN)/seolbi ask --plant src/seolbi/sample/plant "$(QUESTION)"

demo-web: .venv/base
	@$(BIN)/seolbi serve --plant src/seolbi/sample/plant

demo-live: .venv/base
	@$(BIN)/seolbi watch --demo

demo-model: .venv/local
	@$(BIN)/seolbi ask --plant src/seolbi/sample/plant --model $(MODEL) "$(QUESTION)"

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -q

test-servers: .venv/dev
	$(BIN)/pytest -q -m servers

test-model: .venv/dev .venv/local
	$(BIN)/pytest -q -m model

bench: .venv/base
	@$(BIN)/python -m compileall -q src
	@missed=0; for each in sample large_plant watching serving_load; do \
		echo "== $$each"; $(BIN)/python benchmarks/$$each.py || missed=1; \
	done; exit $$missed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/dev .venv/local: .venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	@touch $@
