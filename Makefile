# make run            parse example sentences from C
# make install        PREFIX=/usr/local [DESTDIR=...] [LIB=lib] [SLIM=1]
# make dist           the same files, as an archive in target/dist
# make wheel, jar     the Python and Java bindings, in target/dist
# make test           test the library, the command line and every binding
# make test-packages  install in every way, and use each install outside the checkout
# make spark          run the Spark example on two local executors
# make fuzz           mutate files, models and C calls: [SECONDS=600] for each
# make lint           check formatting, lints and types
# make generated      rewrite the header, the option reference and other files made from the code
# make bench          print the figures of docs/benchmarks.md: DATA=... JAR=... [GRAMMARS=...] [EVALB=...]
# make bench-NAME     the same for one of BENCHES
# make english        rebuild the built-in model: CRAFT=... GUM=...

PREFIX ?= /usr/local
LIB ?= lib
CARGO ?= cargo
PYTHON ?= python3
JNA ?= /usr/share/java/jna.jar
FEATURES := $(if $(SLIM),--no-default-features --features cli)

TARGET := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
RELEASE := $(TARGET)/release
DIST := $(TARGET)/dist
VENV := $(TARGET)/venv
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
ABI := $(shell sed -n 's/^const ABI.*"\(.*\)";/\1/p' build.rs)
ARCHIVE := treewright-$(VERSION)-$(shell uname -m)-$(shell uname -s | tr A-Z a-z)
LINK := -Iinclude -L"$(RELEASE)" -ltreewright -Wl,-rpath,"$(RELEASE)"
BENCHES := berkeley kernels interfaces features growth estimators written induction bounds dependencies conversion chunking words
NEED := sh scripts/need.sh
# HiGHS is compiled from source.
COMPILERS := cc $(if $(SLIM),,c++ cmake libclang)
export ABI CARGO FEATURES JNA LIB PYTHON RELEASE SLIM VERSION

.PHONY: build run install dist wheel jar venv python test test-packages fuzz spark lint generated bench jobs english

build:
	@$(NEED) $(COMPILERS)
	$(CARGO) build --release --locked $(FEATURES)

run: build
	$(CC) -std=c99 examples/parse.c $(LINK) -o "$(RELEASE)/parse-example"
	@"$(RELEASE)/parse-example" < examples/sentences.txt

install: build
	ROOT="$(DESTDIR)$(PREFIX)" PREFIX="$(PREFIX)" sh packaging/install.sh

dist: build
	rm -rf "$(DIST)/$(ARCHIVE)"
	ROOT="$(DIST)/$(ARCHIVE)" PREFIX='$${pcfiledir}/../..' LIB=lib sh packaging/install.sh
	tar -C "$(DIST)" -czf "$(DIST)/$(ARCHIVE).tar.gz" $(ARCHIVE)

venv:
	@$(NEED) $(COMPILERS) venv
	@test -x "$(VENV)/bin/pip" || { echo "Installing the Python tools in $(VENV)" && $(PYTHON) -m venv "$(VENV)"; }
	@"$(VENV)/bin/pip" install -q --disable-pip-version-check -r bindings/python/requirements-dev.txt

wheel: venv
	rm -f "$(DIST)"/*.whl
	"$(VENV)/bin/pip" wheel -q --disable-pip-version-check --no-deps -w "$(DIST)" bindings/python

python: build wheel
	"$(VENV)/bin/pip" install -q --disable-pip-version-check --force-reinstall "$(DIST)"/*.whl

jar:
	@$(NEED) javac jna
	rm -rf "$(TARGET)/classes" && mkdir -p "$(DIST)"
	javac --release 17 -encoding UTF-8 -cp "$(JNA)" -d "$(TARGET)/classes" bindings/java/src/treewright/*.java
	jar --create --file "$(DIST)/treewright.jar" -C "$(TARGET)/classes" .

test: python
	@$(NEED) c++ javac jna $(if $(filter Linux,$(shell uname)),nm valgrind)
	$(CARGO) test --locked
	PATH="$(RELEASE):$$PATH" "$(VENV)/bin/pytest" -q -p no:cacheprovider bindings/python/tests

test-packages:
	@$(NEED) $(COMPILERS) c++ cmake pkg-config git venv
	MAKE="$(MAKE)" sh tests/packages.sh "$(TARGET)" $(ARCHIVE)

fuzz: python
	TREEWRIGHT_FUZZ_SECONDS=$(or $(SECONDS),600) $(CARGO) test --locked --test fuzz
	TREEWRIGHT_FUZZ_SECONDS=$(or $(SECONDS),600) "$(VENV)/bin/pytest" -q -p no:cacheprovider bindings/python/tests/test_fuzz.py

spark: python
	@$(NEED) javac
	@echo "Installing pyspark in $(VENV)" && "$(VENV)/bin/pip" install -q --disable-pip-version-check pyspark
	PATH="$(VENV)/bin:$(RELEASE):$$PATH" sh tests/spark.sh

lint: venv
	@$(NEED) rustfmt clippy
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings
	"$(VENV)/bin/ruff" check --no-cache .
	"$(VENV)/bin/ruff" format --no-cache --check .
	cd bindings/python && "$(VENV)/bin/mypy" --cache-dir "$(TARGET)/mypy" src hatch_build.py

generated:
	@$(NEED) $(COMPILERS)
	TREEWRIGHT_REGENERATE=1 $(CARGO) test --test generated
	TREEWRIGHT_REGENERATE=1 $(CARGO) test --test c_api --test examples --test manual --test models -- soname rust_and picture committed

# One after the other, even under -j, since nothing may run beside a timing.
bench:
	for name in $(BENCHES); do $(MAKE) bench-$$name || exit; done

bench-berkeley: PACKAGES = matplotlib
bench-chunking: PACKAGES = python-crfsuite
bench-chunking: TOOLS = timbl
bench-interfaces: jobs

$(addprefix bench-,berkeley interfaces growth written conversion chunking words): bench-%: python
	@$(NEED) $(TOOLS)
	$(if $(PACKAGES),"$(VENV)/bin/pip" install -q --disable-pip-version-check $(PACKAGES))
	CLASSPATH="$(DIST)/treewright.jar:$(JNA)" "$(VENV)/bin/python" -B benches/$*.py "$(DATA)" "$(RELEASE)/treewright"

$(addprefix bench-,kernels features estimators bounds dependencies): bench-%:
	@$(NEED) $(COMPILERS)
	$(CARGO) bench --bench $* -- "$(DATA)"

bench-induction:
	@$(NEED) $(COMPILERS)
	$(CARGO) bench --bench induction -- "$(DATA)/grammars"
	$(CARGO) bench --bench induction -- "$(DATA)/grammars" refine=none

jobs: build jar
	$(CC) -std=c99 -O2 benches/jobs/jobs.c $(LINK) -o "$(RELEASE)/jobs-c"
	$(CXX) -std=c++17 -O2 benches/jobs/jobs.cpp $(LINK) -o "$(RELEASE)/jobs-cpp"

english:
	@$(NEED) $(COMPILERS)
	$(CARGO) run --release --example english -- "$(CRAFT)" "$(GUM)" models/english.tw
