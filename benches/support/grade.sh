#!/usr/bin/env bash
# What an instructor would write: compile a source file, then run each case under `timeout`.
# It judges nothing. The cases are in a folder that has the name of the source's own.
source=${2:-$1}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

program=("$work/program")
case $source in
    *.c) gcc -O2 "$source" -o "$work/program" -lm ;;
    *.cpp | *.cc | *.c++) g++ -O2 "$source" -o "$work/program" ;;
    *.rs) rustc -O --edition 2021 --crate-name program "$source" -o "$work/program" ;;
    *.py) program=("$(python3 -c 'import sys; print(sys.executable)')" "$source") ;;
    *.js) program=(node "$source") ;;
esac || exit
[ "$1" != --build ] || exit 0

for input in "$(basename "$(dirname "$source")")"/*.in; do
    timeout 3 "${program[@]}" <"$input" | head -c 64M >"$work/output"
done
