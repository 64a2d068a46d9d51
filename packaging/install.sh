#!/bin/sh
# Lays out a release build. `make install` and `make dist` run it, and give it its variables.
#   ROOT      where the files go          PREFIX  what the pkg-config file calls that place
#   RELEASE   Cargo's output folder       LIB     the library folder within ROOT
#   FEATURES  Cargo's feature flags       VERSION, ABI, CARGO, SLIM
set -eu
umask 022

lib=$ROOT/$LIB share=$ROOT/share notices=$ROOT/share/doc/treewright program=$RELEASE/treewright
if [ "$(uname)" = Darwin ]; then
    plain=libtreewright.dylib soname=libtreewright.$ABI.dylib file=libtreewright.$VERSION.dylib cxx=c++
else
    plain=libtreewright.so soname=libtreewright.so.$ABI file=libtreewright.so.$VERSION cxx=stdc++
fi
# Only HiGHS needs the C++ library.
[ -n "${SLIM:-}" ] && cxx= || cxx="-l$cxx "

mkdir -p "$ROOT/bin" "$ROOT/include" "$lib/pkgconfig" "$lib/cmake/treewright" "$notices" "$share/man/man1" \
    "$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_completions.d"
install -m 755 "$program" "$ROOT/bin"
install -m 644 include/treewright.h include/treewright.hpp "$ROOT/include"
install -m 644 "$RELEASE/libtreewright.a" "$lib"
install -m 755 "$RELEASE/$plain" "$lib/$file"
ln -sf "$file" "$lib/$soname"
ln -sf "$soname" "$lib/$plain"

# pkg-config needs spaces escaped, and sed needs its own signs escaped.
prefix=$(printf %s "$PREFIX" | sed 's/ /\\ /g; s/[\\&|]/\\&/g')
up=$(printf %s "$LIB" | sed 's|[^/][^/]*|..|g')
fill() {
    sed "s|@PREFIX@|$prefix|; s|@LIB@|$LIB|; s|@UP@|$up|; s|@VERSION@|$VERSION|; s|@SONAME@|$soname|; s|@CXX@|$cxx|" \
        "packaging/$1.in" >"$2/$1"
}
fill treewright.pc "$lib/pkgconfig"
fill treewright-config.cmake "$lib/cmake/treewright"
fill treewright-config-version.cmake "$lib/cmake/treewright"

"$program" manual >"$share/man/man1/treewright.1"
"$program" completions bash >"$share/bash-completion/completions/treewright"
"$program" completions zsh >"$share/zsh/site-functions/_treewright"
"$program" completions fish >"$share/fish/vendor_completions.d/treewright.fish"

install -m 644 LICENSE-MIT LICENSE-APACHE "$notices"
install -m 644 models/README.md "$notices/MODEL.md"
# The licence of each crate that is compiled in, with the texts that it ships.
# shellcheck disable=SC2086
crates=$($CARGO tree --locked $FEATURES --edges normal,no-proc-macro --prefix none --no-dedupe --format '{p} {l}')
printf '%s\n' "$crates" | sort -u | grep -v '^treewright ' | while read -r name version licence; do
    printf '======== %s %s: %s\n\n' "$name" "$version" "$licence"
    set -- "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"
    for text in "$1"/LICEN[CS]E* "$1"/HiGHS/LICENSE.txt "$1"/HiGHS/THIRD_PARTY_NOTICES.md; do
        [ ! -f "$text" ] || { cat "$text" && echo; }
    done
done >"$notices/THIRD-PARTY-LICENSES"
