.DEFAULT_GOAL := help
SHELL := /bin/sh
BIN := .venv/bin
# The installation links to each source file, so that editors and mypy can follow imports. A new file renews it.
INSTALLED := .venv/installed-$(firstword $(shell find data models pipeline -type f ! -name '*.pyc' | sort | cksum))
NUMEROSITY := $(BIN)/numerosity
UV := $(or $(shell command -v uv),.tools/bin/uv)
EXPERIMENTS := fit-exp1 fit-exp2 fit-exp3
STUDIES := exclusion-study caution-study reliability-study enumeration-study agreement-study model-study effect-study real-data-study scene-study table-study

# The file's name reaches the command through the environment, so that no character in it is special.
export TRIALS_FILE := $(value DATA)
unexport DATA

.PHONY: help install cache analyse $(EXPERIMENTS) fit-jevons enumeration reproduce recover calibrate api test test-quick lint check-wheel
.PHONY: check-bounds bench bench-breadth bench-analyse $(STUDIES)

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9 -]+:.*## / {printf "  make %-28s %s\n", $$1, $$2}' Makefile
	@echo "Add options to a target's command with OPTIONS, as in: make fit-exp2 DATA=mine.csv OPTIONS='--seed 2'"

install: $(INSTALLED) ## Install the command as .venv/bin/numerosity

$(INSTALLED): pyproject.toml constraints.txt .python-version | $(UV)
	$(UV) venv --quiet --allow-existing .venv
	$(UV) pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable '.[dev]' \
	  --reinstall-package numerosity --config-settings-package numerosity:editable_mode=strict
	@rm -f .venv/installed* && touch $@

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv

cache: $(INSTALLED) ## Build the cache of the scene model's predictions
	$(NUMEROSITY) precompute $(OPTIONS)

fit-exp1: ## Fit Experiment 1 (localization): DATA=file, or else a simulated replica
fit-exp2: ## Fit Experiment 2 (estimation), likewise
fit-exp3: ## Fit Experiment 3 (both tasks, jointly), likewise
$(EXPERIMENTS): fit-%: $(INSTALLED)
ifeq ($(value DATA),)
	@echo "No DATA=file was given, so this fits a SIMULATED replica of the published experiment."
	$(NUMEROSITY) simulate $* --published --out results/simulated/$*.csv
	$(NUMEROSITY) fit results/simulated/$*.csv --published --out results/$* $(OPTIONS)
else
	$(NUMEROSITY) fit --published --exclude auto --out results/$* $(OPTIONS) -- "$$TRIALS_FILE"
endif

analyse: $(INSTALLED) ## Fit and rank every model that suits DATA=file, or else the real people in data/
ifeq ($(value DATA),)
	$(NUMEROSITY) analyse data/garcia_2023.csv --out results/analysis $(OPTIONS)
else
	$(NUMEROSITY) analyse --out results/analysis $(OPTIONS) -- "$$TRIALS_FILE"
endif

fit-jevons: $(INSTALLED) ## Fit the scene model to a real person: Jevons's counts of beans (1871)
	$(NUMEROSITY) fit data/jevons_1871.csv --out results/jevons $(OPTIONS)

enumeration: $(INSTALLED) ## Test for one process or several: DATA=file, or else Jevons's data
	$(NUMEROSITY) clm --out results/enumeration $(OPTIONS) -- "$${TRIALS_FILE:-data/jevons_1871.csv}"

reproduce: $(INSTALLED) ## Redraw the paper's figures, and check its numbers; DATA=file adds the authors' trials
	$(NUMEROSITY) reproduce --out results/reproduce $(if $(value DATA),--data "$$TRIALS_FILE") $(OPTIONS)

recover: $(INSTALLED) ## Run the paper's study of parameter recovery
	$(NUMEROSITY) recover --out results/recover $(OPTIONS)

calibrate: $(INSTALLED) ## Check intervals by simulation; a spoilt likelihood must fail
	$(BIN)/python benchmarks/calibration_study.py $(OPTIONS)

test: $(INSTALLED) ## Run the tests
	$(BIN)/pytest -q -n 2 --dist loadfile $(OPTIONS)

test-quick: $(INSTALLED) ## Run the tests that are not marked slow
	$(BIN)/pytest -q -n 2 --dist loadfile -m 'not slow' $(OPTIONS)

lint: $(INSTALLED) ## Run ruff on all code, and mypy and the import linter on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

api: $(INSTALLED) ## Write the typed signatures and docs/options.md again, after a change to an option
	$(BIN)/python docs/generate.py

check-wheel: $(INSTALLED) ## Install a wheel elsewhere, with no compiler, and fit with it; FROM=git installs from git
	$(BIN)/python tests/check_installed.py $(UV) $(or $(FROM),wheel)

check-bounds: $(INSTALLED) ## Install the oldest dependencies allowed, and fit with them
	$(BIN)/python tests/check_lower_bounds.py $(UV)

bench: $(INSTALLED) ## Time fits beside plain PyMC with nutpie, and beside version 0.1.0
	$(BIN)/python benchmarks/against_baseline.py $(OPTIONS)

bench-breadth: $(INSTALLED) ## Time every command, cold and warm, small and large
	$(BIN)/python benchmarks/breadth.py $(OPTIONS)

bench-analyse: $(INSTALLED) ## Time `analyse` on the real trials in the folder NUMEROSITY_REAL_DATA
	$(BIN)/python benchmarks/analyse_times.py $(OPTIONS)

enumeration-study: ## Measure the false alarms and power of the test for one process
agreement-study: ## Check the default sampler against NUTS
model-study: ## Check that `analyse` finds the generating model
caution-study: ## Measure how often a fit of the right model gets a caution
exclusion-study: ## Measure whom the rule for people who ignore the displays takes
reliability-study: ## Hold reported reliabilities to simulated retests
effect-study: ## Check the recovery of effects, and the coverage of null ones
real-data-study: ## Fit and compare models on the real trials in the folder NUMEROSITY_REAL_DATA
scene-study: ## Measure where the scene model holds and fails, on the same real trials
table-study: ## Measure how far the scene models' tables lie from exact solutions
$(STUDIES): %-study: $(INSTALLED)
	$(BIN)/python benchmarks/$(subst -,_,$*)_study.py $(OPTIONS)
