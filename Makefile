PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES := CMakeLists.txt pyproject.toml $(shell find cpp bindings pydfs -type f ! -name '*.pyc')
CXX_FILES := $(shell find cpp bindings bench tests -name '*.cpp' -o -name '*.h')
# The tests that need treebanks, a browser, an extra or more builds run with `make test-all`.
MARKERS ?= not treebank and not browser and not packaging and not neural and not spacy \
  and not arrow and not spark and not serve and not peers
EXTRAS := $(addprefix $(VENV)/extra-,arrow neural plot serve spacy spark bench)
SANITIZERS ?= address,undefined thread
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test test-all sanitize portability wheel lint bench

demo: $(VENV)/installed
	$(BIN)/pydfs parse docs/example.txt

test: $(VENV)/installed $(VENV)/extra-test
	$(BIN)/cmake -S . -B build/tests -DPYDFS_TESTS=ON -DPYDFS_WERROR=ON
	$(BIN)/cmake --build build/tests --parallel $(JOBS) --target pydfs_tests
	$(BIN)/ctest --test-dir build/tests --output-on-failure
	$(BIN)/pytest -m "$(MARKERS)"

test-all: $(EXTRAS)
	$(MAKE) test MARKERS=

lint: $(EXTRAS) $(VENV)/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/mypy

# The C++ tests under the address and undefined-behaviour sanitizers, then the thread sanitizer.
sanitize: $(VENV)/extra-test
	set -e; for kinds in $(SANITIZERS); do \
	  $(BIN)/cmake -S . -B build/$${kinds%,*} -DPYDFS_TESTS=ON -DPYDFS_SANITIZE=$$kinds; \
	  $(BIN)/cmake --build build/$${kinds%,*} --parallel $(JOBS) --target pydfs_tests; \
	  setarch -R build/$${kinds%,*}/tests/cpp/pydfs_tests; \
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
	$(BIN)/cmake -S . -B build/tests -DPYDFS_BENCH=ON -DPYDFS_WERROR=ON
	$(BIN)/cmake --build build/tests --parallel $(JOBS) --target bench_budget bench_decoders bench_loop

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install --quiet .
	touch $@

# Installs an extra's packages without building pydfs again.
$(VENV)/extra-%: pyproject.toml | $(VENV)/installed
	$(BIN)/python tools/list_extra.py $* > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	touch $@
