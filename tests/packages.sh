#!/bin/sh
# Installs treewright in each way that the manual gives, and uses each install outside the checkout.
# `make test-packages` runs it. The git installs take the last commit.
set -eu

project=$PWD target=$1 archive=$2 scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree='(ROOT (S (NP (PRP It)) (VP (VBZ rains)) (. .)))'

# Runs a command in the scratch folder, and expects it to parse a sentence.
parses() {
    found=$(cd "$scratch" && echo "It rains." | "$@" | sed -n 1p)
    [ "$found" = "$tree" ] || { echo "FAILED: $* gave $found" >&2 && exit 1; }
    echo "ok: $*"
}

# Builds against an installed prefix with pkg-config and with CMake.
uses() {
    parses "$1/bin/treewright" parse
    # shellcheck disable=SC2046
    cc examples/parse.c $(PKG_CONFIG_PATH="$1/lib/pkgconfig" pkg-config --cflags --libs treewright) -o "$scratch/parse"
    parses env LD_LIBRARY_PATH="$1/lib" ./parse
    rm -rf "$scratch/build"
    cmake -S examples/cmake -B "$scratch/build" -DCMAKE_PREFIX_PATH="$1" >/dev/null
    cmake --build "$scratch/build" >/dev/null
    parses build/parse-cpp
    parses build/parse-static
    for file in man/man1/treewright.1 bash-completion/completions/treewright doc/treewright/THIRD-PARTY-LICENSES; do
        test -s "$1/share/$file"
    done
}

$MAKE -s install DESTDIR="$scratch/staged" PREFIX="$scratch/prefix"
test ! -e "$scratch/prefix"
mv "$scratch/staged$scratch/prefix" "$scratch/prefix"
uses "$scratch/prefix"

$MAKE -s dist
tar -C "$scratch" -xzf "$target/dist/$archive.tar.gz"
uses "$scratch/$archive"

# The rest share one build folder, apart from the checkout's own.
export CARGO_TARGET_DIR="$target/packages"

$MAKE -s install SLIM=1 PREFIX="$scratch/slim"
"$scratch/slim/bin/treewright" parse </dev/null 2>&1 | grep -q 'no built-in model'
"$scratch/slim/bin/treewright" bound examples/village.mrg 2>&1 | grep -q 'cannot compute bounds'
parses "$scratch/slim/bin/treewright" parse --input text -m "$project/models/english.tw"

$CARGO install -q --locked --git "file://$project" treewright --root "$scratch/git"
parses git/bin/treewright parse

$CARGO package -q --locked --allow-dirty --no-verify
tar -C "$scratch" -xzf "$CARGO_TARGET_DIR/package/treewright-$VERSION.crate"
$CARGO install -q --locked --path "$scratch/treewright-$VERSION" --root "$scratch/crate"
parses crate/bin/treewright parse

$PYTHON -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install -q --disable-pip-version-check "git+file://$project#subdirectory=bindings/python"
parses venv/bin/python "$project/examples/parse.py"
