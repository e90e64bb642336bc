# A thin front for CMake.
#
#   make            build/varve and build/libvarve.so
#   make demo       a short story on the example data
#   make test       all tests; ONLY=word picks the suites with that word in their name
#   make sanitize   the same tests under ASan and UBSan, built in build-sanitize
#   make lint       clang-format, shellcheck and clang-tidy; `make format` mends the layout
#   make bench      the benchmarks; ONLY=scenario, ROWS=n and RUNS=n narrow them
#   make install    into /usr/local, or PREFIX
#   make clean
#
# Each target first installs the packages that it lacks (scripts/packages.txt), and says so.

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# A build folder keeps the generator that it was made with.
generator = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))

.PHONY: all configure demo test sanitize lint format bench install clean
.NOTPARALLEL:

all: configure
	@cmake --build $(BUILD) --parallel $(JOBS)

configure: packages-build
	@cmake -B $(BUILD) $(generator) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

packages-%:
	@scripts/install-packages $*

demo: all
	@VARVE_BUILD=$(BUILD) examples/demo

test: packages-test all
	@cmake --build $(BUILD) --parallel $(JOBS) --target unit_tests
	@scripts/run-tests $(BUILD) $(ONLY)

sanitize:
	@$(MAKE) test BUILD=build-sanitize CMAKE_FLAGS="$(CMAKE_FLAGS) -DVARVE_SANITIZE=ON"

lint: packages-lint packages-test configure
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
