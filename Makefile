# A thin front for CMake.
#
#   make                build/varve and build/libvarve.so
#   make demo           a short story on a scratch database and the example data
#   make test           the tests on DuckDB, and those of the PostgreSQL driver;
#                       ONLY=word picks the suites with that word in their name
#   make test-postgres  the suite on a PostgreSQL server that it starts and stops
#   make test-postgres-18  that and the driver's tests, on that version from conda-forge
#   make test-trino     the same on a Trino cluster, which it first installs with micromamba
#   make accept         ../shared/accept; also accept-postgres and accept-trino, and ONLY=case
#   make sanitize       `make test` under ASan and UBSan, built in build-sanitize
#   make lint           the linters, tsc and mypy; ONLY=c, shell, js or python
#   make format         mends the layout of C files
#   make bench          the benchmarks; ONLY=scenario, ROWS=n and RUNS=n narrow them
#   make install        into /usr/local, or PREFIX
#   make package        a .deb and a tarball, in build-package
#   make wheel          the Python package with the library and the program, in dist;
#                       make test-wheel also has pip install it, and the checkout by a git URL
#   make stress         a fault at every step of every writing command, KILLS=1000 kills, and new stories
#   make fuzz           each parser under libFuzzer for SECONDS=600; ONLY=target
#   make coverage       the share of lines that the tests run on DuckDB and PostgreSQL
#   make clean
#
# scripts/with-engine tells how to test on a server that is already running.
# Each target first installs the packages that it lacks (scripts/packages.txt), and says so.

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# A build folder keeps the generator that it was made with.
generator = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))

.PHONY: all configure demo test test-postgres test-trino accept accept-postgres accept-trino
.PHONY: sanitize lint format bench install package wheel test-wheel stress fuzz coverage clean
.NOTPARALLEL:

all: configure
	@cmake --build $(BUILD) --parallel $(JOBS)

configure: packages-build
	@cmake -B $(BUILD) $(generator) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

packages-%:
	@scripts/install-packages $*

node_modules: package-lock.json
	@echo "Installing the tools that test the web page with npm" >&2
	@npm ci --ignore-scripts --loglevel=error >&2 && touch $@

demo: packages-demo all
	@VARVE_BUILD=$(BUILD) examples/demo

test: packages-test node_modules all
	@cmake --build $(BUILD) --parallel $(JOBS) --target unit_tests
	@scripts/with-engine duckdb scripts/run-tests $(BUILD) $(ONLY)

test-postgres test-trino: test-%: packages-test node_modules all
	@scripts/with-engine $* scripts/run-tests $(BUILD) $(ONLY)

# The driver's tests start their own servers, so they are among DuckDB's.
test-postgres-%: packages-test node_modules all
	@VARVE_POSTGRES_VERSION=$* scripts/with-engine duckdb scripts/run-tests $(BUILD) engine/postgres/
	@VARVE_POSTGRES_VERSION=$* scripts/with-engine postgres scripts/run-tests $(BUILD) $(ONLY)

accept: packages-test all
	@scripts/with-engine duckdb scripts/accept --varve $(BUILD)/varve $(ONLY)

accept-postgres: packages-test all
	@scripts/with-engine postgres scripts/accept --varve $(BUILD)/varve $(ONLY)

accept-trino: packages-test all
	@scripts/with-engine trino scripts/accept --varve $(BUILD)/varve --cases 1 --series 4 $(ONLY)

sanitize:
	@$(MAKE) test BUILD=build-sanitize CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_SANITIZE=ON"

lint: packages-lint packages-test node_modules configure
	@scripts/lint $(BUILD) $(ONLY)

format: packages-lint
	@scripts/lint --format

bench: packages-bench node_modules all
	@python3 bench/run.py --varve $(BUILD)/varve $(if $(ROWS),--rows $(ROWS)) \
		$(if $(RUNS),--runs $(RUNS)) $(ONLY)

install: all
	@cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

package: packages-package
	@$(MAKE) all BUILD=build-package CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_PINNED_DUCKDB=ON"
	@cd build-package && cpack

wheel: packages-build
	@rm -rf dist
	@scripts/python-env -m build --wheel --no-isolation --config-setting build-dir=build-wheel

test-wheel: packages-test wheel
	@scripts/try-wheel dist/*.whl

stress: packages-test all
	@VARVE_BUILD=$(BUILD) scripts/stress $(KILLS)

fuzz: packages-fuzz
	@CC=clang $(MAKE) configure BUILD=build-fuzz \
		CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_SANITIZE=ON -DVARVE_FUZZ=ON"
	@cmake --build build-fuzz --parallel $(JOBS) --target fuzzers
	@scripts/fuzz build-fuzz $(or $(SECONDS),600) $(ONLY)

coverage: packages-coverage
	@$(MAKE) test test-postgres BUILD=build-coverage CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_COVERAGE=ON"
	@gcovr build-coverage --filter src/ --print-summary --output build-coverage/lines.txt

clean:
	rm -rf build build-sanitize build-package build-wheel dist build-fuzz build-coverage
