#!/bin/sh
# Installs each named tool that is missing, and says so.
set -eu

packages=
for tool in "$@"; do
    case $tool in
        rustfmt) cargo fmt --version ;;
        clippy) cargo clippy --version ;;
        jna) test -f "$JNA" ;;
        libclang) test -n "${LIBCLANG_PATH:-}" || test "$(uname)" = Darwin || ls /usr/lib*/libclang.so* || ls /usr/lib/llvm*/lib/libclang.so* ;;
        venv) "$PYTHON" -c "import ensurepip" ;;
        *) command -v "$tool" ;;
    esac >/dev/null 2>&1 && continue
    case $tool in
        rustfmt | clippy) echo "Installing $tool with rustup" && rustup component add "$tool" ;;
        cc | c++ | nm) packages="$packages build-essential" ;;
        javac) packages="$packages default-jdk-headless" ;;
        libclang) packages="$packages libclang-dev" ;;
        jna) packages="$packages libjna-java" ;;
        venv) packages="$packages python3-venv" ;;
        *) packages="$packages $tool" ;;
    esac
done
[ -n "$packages" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Please install your system's equivalent of:$packages" >&2
    exit 1
fi
echo "Installing with apt-get:$packages"
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages
