#!/usr/bin/env bash
# run_install.sh BUILD: installs, moves the installation, and uses it from outside the checkout.
set -euxo pipefail
build=$(realpath "$1") here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cmake --install "$build" --prefix first >/dev/null
mv first 'moved here'
prefix="$scratch/moved here"
PATH=$prefix/bin:$PATH

redfuzz fuzz --on sim --cases 20
redfuzz replay --on sim "$prefix"/share/redfuzz/corpus/amd/dpp-scan-tail*
[[ -x $prefix/libexec/redfuzz/adapters/install ]]

cp -r "$here/consumer" .
redfuzz shrink --on sim --fault tail-without-barrier --block 26,16 --strategy shared-tree --out run || (($? == 1))
mv run/findings/* consumer/kept
redfuzz emit ptx --block 32 --out consumer/sum.ptx
cmake -S consumer -B built -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING
cmake --build built
ctest --test-dir built --output-on-failure | tee tests.txt
grep -q '0 tests failed out of 6' tests.txt
