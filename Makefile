PYTHON ?= python3
PYTEST_FLAGS ?= --numprocesses 2 --dist worksteal
TRAIN_FLAGS ?=
BIN := .venv/bin
TRAIN := .venv-train/bin

.PHONY: demo test lint check-install benchmark train

demo: .venv/installed
	$(BIN)/snapref demo

test: .venv/installed
	SNAPREF_VOSK_MODEL="$$($(BIN)/python .ci/vosk_test_model.py)" $(BIN)/pytest $(PYTEST_FLAGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/installed
	$(BIN)/python .ci/check_install.py

benchmark: .venv/installed .venv-train/installed
	$(BIN)/python -m benchmarks.speed --ultralytics $(TRAIN)/python

train: .venv-train/installed
	$(TRAIN)/python -m training.recipes $(TRAIN_FLAGS)

# pip knows dependency groups from 25.1 on.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable . --group dev
	touch $@

# ultralytics brings torch and a second cv2, so it has an environment of its own.
.venv-train/installed: pyproject.toml
	$(PYTHON) -m venv .venv-train
	$(TRAIN)/python -m pip install --quiet "pip>=25.1"
	$(TRAIN)/python -m pip install --quiet --group train
	touch $@
