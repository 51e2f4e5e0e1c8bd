PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
export REPO CLONE

.PHONY: run test lint format bench lock

run: .venv/installed  ## The bot in Slack if its tokens are set; otherwise a card from this checkout, or from REPO
	@$(BIN)/commitcard start -- "$$REPO"

test: .venv/installed-dev
	$(BIN)/pytest -q --durations 8 -n 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

bench: .venv/installed-dev  ## Each speed target beside its baseline; CLONE is a full clone of a real repository
	@$(BIN)/python -m benchmarks.speed "$${CLONE:?Give a clone: make bench CLONE=path}"

lock:  ## After a change to the dependencies in pyproject.toml; needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra search \
		-o requirements.lock
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --all-extras \
		--constraints requirements.lock -o requirements-dev.lock

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Commitcard needs Python 3.11 or later; try make PYTHON=python3.11.")'
	@echo "Installing into .venv" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --no-deps -r requirements.lock --editable .
	@$(BIN)/python -m compileall -q bot config handlers
	@touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	@$(PIP) --no-deps -r requirements-dev.lock
	@touch $@
