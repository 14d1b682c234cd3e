# Each target sets up .venv first, so it works on a machine that has only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
# Packages are installed without bytecode, and many tests start a new Python.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-more test-libraries test-versions fuzz lint generate generate-api bench bench-libraries h100

demo: .venv/has-base
	$(BIN)/pirjax demo

test: .venv/has-dev
	$(BIN)/pytest -n auto --dist worksteal --quick-compile

# The tests that `make test` leaves out. Those on public models need PIRJAX_CORPUS.
# Most only check which ops are called. The others, and the op table, get the XLA flags that users do.
OPTIMISED := tests/oracle/test_roi.py tests/training tests/test_docs.py tests/display
MORE := $(BIN)/pytest -n auto --dist loadgroup
test-more: export PIRJAX_PADDLE2_PYTHON := $(CURDIR)/.venv-paddle2/bin/python
test-more: .venv/has-dev .venv/has-oracle .venv/has-notebook .venv/has-browser .venv/has-training .venv-paddle2/has-paddle
	$(MORE) -m "(oracle or slow) and not corpus" --quick-compile $(OPTIMISED:%=--ignore %)
	$(MORE) -m "oracle or slow or notebook or browser" $(OPTIMISED)
	$(BIN)/pytest -n auto --dist worksteal tests/compiler/ops/test_table.py
	PIRJAX_EAGER_TIER=xla $(BIN)/pytest -n auto --dist worksteal --quick-compile tests/tensor tests/linalg tests/compiler/ops --ignore tests/compiler/ops/test_table.py
	$(MORE) -m corpus --quick-compile

# Paddle's libraries, with their own commands, on pirjax and on Paddle. Each is a folder in
# tests/libraries. `detection` needs PIRJAX_PADDLEDETECTION, and `ocr` uses PIRJAX_CORPUS.
LIBRARIES ?= ocr detection segmentation nlp science
test-libraries: .venv/has-dev $(LIBRARIES:%=.venv-libraries/%/ready)
	$(MORE) -m library $(LIBRARIES:%=tests/libraries/%)

bench-libraries: .venv/has-dev $(LIBRARIES:%=.venv-libraries/%/ready)
	$(BIN)/python -m benchmarks.libraries $(LIBRARIES)

# The suite with the lowest versions that pyproject.toml allows, and with the newest. It makes
# environments of its own. The newest JAX needs a newer Python than the lowest, so name one.
NEWEST_PYTHON ?= $(PYTHON)
test-versions: .venv/has-uv
	$(call test-with,lowest-direct,$(PYTHON))
	$(call test-with,highest,$(NEWEST_PYTHON))

define test-with
	$(BIN)/uv venv --quiet --clear --python $(2) .venv-$(1)
	$(BIN)/uv pip install --quiet --python .venv-$(1) --resolution $(1) --editable .
	$(BIN)/uv pip install --quiet --python .venv-$(1) --editable ".[test]"
	$(BIN)/uv pip freeze --python .venv-$(1)
	.venv-$(1)/bin/pytest -n auto --dist worksteal --quick-compile
endef

SEED ?= 10000
fuzz: .venv/has-dev
	for reader in pickle text json desc weights; do $(BIN)/python -m tests.compiler.formats.fuzz $$reader 30000 $(SEED) || exit; done
	$(BIN)/python -m tests.compiler.formats.fuzz size 5000 $(SEED)
	$(BIN)/python -m tests.compiler.formats.fuzz inference 500 $(SEED)
	$(BIN)/python -m tests.frontend.conversion.grammar 2000 $(SEED)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python pirjax/codegen --check

generate: .venv/has-base
	$(BIN)/python pirjax/codegen

generate-api: .venv/has-dev .venv/has-oracle
	$(BIN)/python -m tests.oracle.test_support

# The public models are timed if PIRJAX_CORPUS names their folder.
bench: export PADDLE2ONNX := $(CURDIR)/.venv-onnx/bin/paddle2onnx
bench: .venv/has-oracle .venv/has-training .venv/has-bench .venv-onnx/has-converter
	$(if $(PIRJAX_CORPUS),$(BIN)/python -m benchmarks.models $(PIRJAX_CORPUS))
	$(if $(PIRJAX_CORPUS),$(BIN)/python -m benchmarks.compiles $(PIRJAX_CORPUS))
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.loading
	$(BIN)/python -m benchmarks.ops
	$(BIN)/python -m benchmarks.roi
	$(BIN)/python -m benchmarks.tracing
	$(BIN)/python -m benchmarks.capture
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.explorer $(PIRJAX_CORPUS)

# Kernels and scratch memory, from XLA's compiler for an H100. It needs no card, but 6 GB of disk.
h100: .venv-cuda/has-cuda
	.venv-cuda/bin/python -m benchmarks.h100

.venv-cuda/has-cuda: pyproject.toml
	$(PYTHON) -m venv .venv-cuda
	.venv-cuda/bin/python -m pip install --quiet --no-compile --editable ".[cuda]"
	touch $@

# A library gets one environment with pirjax and no Paddle, and one with Paddle and no pirjax.
.venv-libraries/%/ready: tests/libraries/%/requirements.txt tests/libraries/overrides.txt .venv/has-uv
	$(call install-library,pirjax,--editable .)
	$(call install-library,paddle,paddlepaddle==3.3.1 setuptools)
	touch $@

define install-library
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)/$(1)
	$(BIN)/uv pip install --quiet --python $(@D)/$(1) --requirement $< --override tests/libraries/overrides.txt $(2)
endef

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Paddle 2 writes legacy files, and runs the ops that Paddle 3 has dropped.
.venv-paddle2/has-paddle:
	$(PYTHON) -m venv .venv-paddle2
	.venv-paddle2/bin/python -m pip install --quiet --no-compile paddlepaddle==2.6.2 "numpy<2" setuptools
	touch $@

# paddle2onnx does not work with the Paddle that is the oracle.
.venv-onnx/has-converter:
	$(PYTHON) -m venv .venv-onnx
	.venv-onnx/bin/python -m pip install --quiet paddlepaddle==3.1.1 paddle2onnx==2.1.0 packaging setuptools
	touch $@

.venv/has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@
