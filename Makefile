# make run        parse example sentences from C
# make test       run the tests
# make lint       check formatting and lints
# make generated  rewrite the header and the option reference
# make bench      compare with the Berkeley parser: JAR=... DATA=... [GRAMMARS=...]
# make english    rebuild the built-in model: CRAFT=... GUM=...

CARGO ?= cargo
RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
NEED := sh scripts/need.sh

.PHONY: build run test lint generated bench english

build:
	@$(NEED) cc
	$(CARGO) build --release --locked

run: build
	$(CC) -std=c99 -Iinclude examples/parse.c -L"$(RELEASE)" -ltreewright -Wl,-rpath,"$(RELEASE)" -o "$(RELEASE)/parse-example"
	@"$(RELEASE)/parse-example" "The committee approved the plan, but it didn't say when work would begin." "Who left this letter on my desk?"

test:
	@$(NEED) cc c++ $(if $(filter Linux,$(shell uname)),nm valgrind)
	$(CARGO) test --locked

lint:
	@$(NEED) cc rustfmt clippy
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings

generated:
	TREEWRIGHT_REGENERATE=1 $(CARGO) test --test generated

bench:
	@$(NEED) cc java
	$(CARGO) bench --bench berkeley -- "$(JAR)" "$(DATA)" $(if $(GRAMMARS),"$(GRAMMARS)")
	$(CARGO) bench --bench features -- "$(DATA)/craft"

english:
	$(CARGO) run --release --example english -- "$(CRAFT)" "$(GUM)" models/english.tw
