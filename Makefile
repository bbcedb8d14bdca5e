# Each target sets up what it needs from uv.lock. Python 3.11+ and make are enough.

PYTHON ?= python3
UV := .tools/bin/uv
SYNC := $(UV) sync --frozen --inexact --quiet --python $(PYTHON)
BIN := .venv/bin

.PHONY: demo test lint format benchmarks wheel runtime development clean

demo: runtime  ## Serve a fictional catalogue. ARGS="--port 8001" passes options.
	$(BIN)/segue demo $(ARGS)

test: development  ## ARGS="tests/catalog -x" passes options to pytest.
	$(BIN)/pytest $(ARGS)

lint: development
	$(UV) lock --check --quiet
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	home=$$(mktemp -d); trap 'rm -rf "$$home"' EXIT; export SEGUE_HOME="$$home" DATABASE_URL=; \
		$(BIN)/mypy && $(BIN)/segue makemigrations --check --dry-run

format: development
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

benchmarks: $(UV)
	$(SYNC) --all-extras --all-groups
	$(BIN)/python -m benchmarks $(ARGS)

wheel: $(UV)
	$(UV) build --wheel --python $(PYTHON)

runtime: $(UV)
	@echo "Setting up .venv from uv.lock" >&2
	@$(SYNC) --no-dev

development: $(UV)
	@echo "Setting up .venv from uv.lock" >&2
	@$(SYNC) --all-extras

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Segue needs Python 3.11 or later. Name one with PYTHON=python3.11.")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check "uv>=0.14"

clean:
	rm -rf .tools .venv dist
