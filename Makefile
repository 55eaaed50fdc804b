PYTHON ?= python3
VENV ?= .venv
# The release that the builtin runtime is tested with.
TORCH ?= torch==2.13.0

BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-real lint

# With your own server as the worker: make demo URL=http://127.0.0.1:11434 [MODEL=NAME]
# Only the command line sets these, since other programs use the same names in the environment.
URL =
MODEL =
DIR = nightlanes-demo$(if $(URL),-server)

demo: $(VENV)/.builtin
	$(BIN)/nightlanes demo '$(DIR)' $(if $(URL),--url '$(URL)') $(if $(MODEL),--model '$(MODEL)')

test: $(VENV)/.dev
	$(BIN)/pytest --quiet --numprocesses auto

# The cases for Ollama and llama-server need `ollama` and `llama-server` on PATH.
test-real: $(VENV)/.dev $(VENV)/.builtin
	$(BIN)/pytest -m real --verbose --durations 5 -rs tests/real

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	@echo "Installing nightlanes and its test tools into $(VENV)."
	$(INSTALL) --editable '.[dev]'
	@touch $@

$(VENV)/.builtin: pyproject.toml | $(BIN)/pip
	@echo "Installing nightlanes into $(VENV). To download: about 0.3 GB of packages."
	@echo "The demo then needs 2.3 GB of models, or with URL only the judge's 0.4 GB."
	@echo "On Linux, PyTorch adds about 3 GB if pip finds only its CUDA build. To avoid that, set"
	@echo "PIP_EXTRA_INDEX_URL to the index of CPU builds that PyTorch's install guide names."
	$(INSTALL) '$(TORCH)' --editable '.[builtin]'
	@touch $@
