.DEFAULT_GOAL := help
BIN := .venv/bin
INSTALLED := .venv/installed
NUMEROSITY := $(BIN)/numerosity

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9 -]+:.*## / {printf "  make %-20s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

lint: $(INSTALLED) ## Run ruff on all code and mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy cannot follow setuptools' mapping of folders to packages, so it reads a copy laid out as installed.
	@copy=$$(mktemp -d) && cp -R pipeline $$copy/numerosity && cp -R models data $$copy/numerosity && cd $$copy && \
	  "$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" -p numerosity; \
	  status=$$?; rm -rf $$copy; exit $$status
