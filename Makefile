PYTHON ?= python3
BIN := .venv/bin
PORT ?= 4173
# Other people's data for `make bench`; see docs/performance.md. Without it, those rows are left out.
DATA ?=

.PHONY: serve dist quick test lint bench soak browsers rclone hosts

serve: .venv/.base node_modules/.package-lock.json
	$(BIN)/wamp-py serve --port $(PORT)

dist: .venv/.base node_modules/.package-lock.json
	rm -rf dist
	$(BIN)/python -m pip install --quiet --group dist
	$(BIN)/python -m build --sdist --wheel --outdir dist
	$(BIN)/python -m scripts.release dist

quick: lint
	$(BIN)/python -m pytest -n 2 --dist loadfile --ignore tests/browser -m "not slow"

test: .venv/.dev node_modules/.package-lock.json browsers rclone
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	npx biome ci --error-on-warnings --colors=off
	$(BIN)/mypy
	npx tsc
	$(BIN)/lint-imports
	@bash .ci/workflows

bench: .venv/.dev node_modules/.package-lock.json browsers rclone
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)")
	$(BIN)/python -m benchmarks.spaces
ifneq ($(DATA),)
	$(BIN)/python -m pip install --quiet --group bench
	for part in recall_natively natively agents learning context; do \
	  $(BIN)/python -m benchmarks.$$part "$(DATA)" || exit; \
	done
endif

soak: .venv/.dev node_modules/.package-lock.json browsers rclone hosts
	WAMP_PY_SOAK=1 $(BIN)/python -m pytest --timeout 3600 -m soak

browsers:
	@bash .ci/browsers

hosts: .venv/.base
	@bash .ci/hosts

rclone: .venv/.base
	@bash .ci/rclone

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/python -m pip install --quiet --editable ".[all]" --group dev
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
