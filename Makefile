PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The install is editable, so a change to a Python file needs no rebuild. Folders are listed too,
# since the time of one tells that a file was added or removed.
SOURCES := CMakeLists.txt pyproject.toml $(shell find cpp bindings)
CXX_FILES := $(shell find cpp bindings bench tests -name '*.cpp' -o -name '*.h')
# The tests that need treebanks, a browser, an extra or more builds run with `make test-all`.
MARKERS ?= not treebank and not browser and not packaging and not neural and not spacy \
  and not arrow and not documents and not spark and not serve and not peers \
  and not languages
EXTRAS := $(addprefix $(VENV)/extra-,arrow documents languages neural plot serve spacy spark bench)
SANITIZERS ?= asan tsan
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test test-all sanitize portability wheel lint hooks bench develop extras

demo: $(VENV)/installed
	$(BIN)/pydfs parse docs/example.txt

develop: $(VENV)/installed $(VENV)/extra-test

extras: develop $(EXTRAS) $(VENV)/extra-lint

test: develop
	$(BIN)/cmake --preset tests
	$(BIN)/cmake --build --preset tests --parallel $(JOBS)
	$(BIN)/ctest --preset tests
	$(BIN)/pytest -m "$(MARKERS)"

test-all: $(EXTRAS)
	$(MAKE) test MARKERS=

lint: $(EXTRAS) $(VENV)/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/mypy

hooks: $(VENV)/extra-lint
	$(BIN)/pre-commit install

# The C++ tests under the address and undefined-behaviour sanitizers, then the thread sanitizer.
sanitize: $(VENV)/extra-test
	set -e; for preset in $(SANITIZERS); do \
	  $(BIN)/cmake --preset $$preset; \
	  $(BIN)/cmake --build --preset $$preset --parallel $(JOBS); \
	  setarch -R build/$$preset/tests/cpp/pydfs_tests; \
	done

# Clang, Arm and Windows builds, their tests, and their trees; CONTRIBUTING.md lists the tools.
portability: $(VENV)/extra-test
	PATH="$(abspath $(BIN)):$$PATH" JOBS=$(JOBS) tests/portability/run $(SYSTEMS)

wheel: $(VENV)/extra-test
	rm -rf build/wheel
	$(BIN)/python -m build --wheel --outdir build/wheel
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --strip --wheel-dir dist build/wheel/*.whl

# Needs Google Benchmark: libbenchmark-dev on Debian.
bench: $(VENV)/extra-test $(VENV)/extra-bench
	$(BIN)/cmake --preset tests -DPYDFS_BENCH=ON
	$(BIN)/cmake --build build/tests --parallel $(JOBS) --target bench_budget bench_decoders bench_loop

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# pip finds pydfs installed, so this adds the extra's packages without building it again.
$(VENV)/extra-%: pyproject.toml | $(VENV)/installed
	$(BIN)/pip install --quiet "pydfs[$*]"
	touch $@
