# A thin front for CMake.
#
#   make                build/varve and build/libvarve.so
#   make demo           a short story on the example data
#   make test           the tests on DuckDB, and those of the PostgreSQL driver;
#                       ONLY=word picks the suites with that word in their name
#   make test-postgres  the suite on a PostgreSQL server that it starts and stops
#   make test-trino     the same on a Trino cluster, which it first installs with micromamba
#   make accept         ../shared/accept; also accept-postgres and accept-trino, and ONLY=case
#   make sanitize       `make test` under ASan and UBSan, built in build-sanitize
#   make lint           the linters and tsc; `make format` mends the layout of C files
#   make bench          the benchmarks; ONLY=scenario, ROWS=n and RUNS=n narrow them
#   make install        into /usr/local, or PREFIX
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
.PHONY: sanitize lint format bench install clean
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

demo: all
	@VARVE_BUILD=$(BUILD) examples/demo

test: packages-test node_modules all
	@cmake --build $(BUILD) --parallel $(JOBS) --target unit_tests
	@scripts/with-engine duckdb scripts/run-tests $(BUILD) $(ONLY)

test-postgres test-trino: test-%: packages-test node_modules all
	@scripts/with-engine $* scripts/run-tests $(BUILD) $(ONLY)

accept: packages-test all
	@scripts/with-engine duckdb scripts/accept --varve $(BUILD)/varve $(ONLY)

accept-postgres: packages-test all
	@scripts/with-engine postgres scripts/accept --varve $(BUILD)/varve $(ONLY)

accept-trino: packages-test all
	@scripts/with-engine trino scripts/accept --varve $(BUILD)/varve --cases 1 --series 4 $(ONLY)

sanitize:
	@$(MAKE) test BUILD=build-sanitize CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_SANITIZE=ON"

lint: packages-lint packages-test node_modules configure
	@scripts/lint $(BUILD)

format: packages-lint
	@scripts/lint --format

bench: packages-bench all
	@python3 bench/run.py --varve $(BUILD)/varve $(if $(ROWS),--rows $(ROWS)) \
		$(if $(RUNS),--runs $(RUNS)) $(ONLY)

install: all
	@cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf build build-sanitize
