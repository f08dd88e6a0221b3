# The targets set up what they need in .venv.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
PYTEST = OMP_NUM_THREADS=1 $(VENV)/bin/pytest -n 2 --dist worksteal -q

.PHONY: demo test test-pretend test-gpu benchmark-gpu lint export outputs docs browse peers

demo: $(VENV)/.library
	$(VENV)/bin/nte-lit run --tasks 3 --width 256 --epochs 3 --batch-size 32 --out "$$(mkdir -p runs && mktemp -d runs/demo-XXXX)" \
	  --method sgd --method adam --method nte --method two-signed:epochs=1 --method fromp --method replay

test: export NTE_LIT_TUTORIAL_DATA = digits

test: $(VENV)/.dev
	$(PYTEST) $(ARGS)

test-pretend: $(VENV)/.dev
	$(PYTEST) tests/on_device $(or $(ARGS),-k "test_learners or tutorials")

# These two install nothing. They use .venv if there is one, and otherwise the Python at hand.
test-gpu:
	@$(PYTHON) -c "import sys, torch; torch.cuda.is_available() or sys.exit('make test-gpu: no GPU found')"
	NTE_LIT_TEST_DEVICE=cuda $(PYTHON) -m pytest -q tests/on_device $(ARGS)

benchmark-gpu:
	@$(PYTHON) -c "import sys; from nte_lit.cli.main import main; sys.exit(main())" benchmark --device cuda $(ARGS)

lint: $(VENV)/.dev
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# After editing a notebook.
export: $(VENV)/.dev
	$(VENV)/bin/ruff format
	$(VENV)/bin/nbdev-clean
	$(VENV)/bin/nbdev-export

# Refresh the outputs that the site shows.
outputs: $(VENV)/.dev
	NTE_LIT_SAVE=1 PYTHONWARNINGS=ignore $(PYTEST) -k test_runs $(ARGS)
	$(VENV)/bin/nbdev-clean
	$(VENV)/bin/python .ci/docs/readme.py

docs: $(VENV)/.dev
	@command -v quarto >/dev/null || { echo "make docs: install Quarto and put it on the PATH"; exit 1; }
	$(VENV)/bin/python .ci/docs/build.py

browse: $(VENV)/.dev
	$(VENV)/bin/python .ci/docs/browse.py $(ARGS)

peers: $(VENV)/.peers

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.library: settings.ini pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install -q -e .
	@touch $@

$(VENV)/.dev $(VENV)/.peers: $(VENV)/.%: settings.ini pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install -q -e '.[$*]'
	@touch $@ $(VENV)/.library
