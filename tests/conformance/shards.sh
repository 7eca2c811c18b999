#!/usr/bin/env bash
# Spreads `specimen mutate` with GNU parallel, and checks that the merged shards equal one whole run.
# usage: shards.sh PROGRAM
set -euo pipefail

program=$(realpath "$1")
models=$(dirname "$(realpath "$0")")/../../models/bibliography
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

space=("$models/catalogue.use" --bounds "$models/catalogue.properties")
mutate=("$program" mutate "${space[@]}" --tests suite --min-score 0 --json)
"$program" classify "${space[@]}" --terms "$models/catalogue.ct" --out suite >/dev/null
"${mutate[@]}" >whole.json
parallel --quote --halt now,fail=1 "${mutate[@]}" --jobs 1 --shard '{}/4' --history 'shard{}.db' ::: 1 2 3 4 >/dev/null
"${mutate[@]}" --merge shard*.db >merged.json 2>notes.txt
cmp whole.json merged.json
grep --quiet --extended-regexp 'served for ([0-9]+) of the \1 mutants' notes.txt
echo "shards: the merged result equals the whole"
