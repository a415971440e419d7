#!/usr/bin/env bash
# Compares the CPU time of a static audit with that of a check, as the best of three runs each.
# "one edit" adds a line to the middle source file, in a copy, before each run.
#   bench/audit-time.sh LINGFLOW PROJECT...
set -euo pipefail
lingflow=$1
shift
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME TIMEFORMAT='%U %S'
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT

best() {
  for _ in 1 2 3; do
    [[ $cache != 'one edit' ]] || echo >>"$edited"
    { time "$lingflow" "$@" --format json >/dev/null 2>&1 || (($? != 2)); } 2>&1
  done | awk '{ t = $1 + $2; if (NR == 1 || t < least) least = t } END { printf "%.2f", least }'
}

echo '| Project | Cache | check (s) | audit (s) | Ratio |'
for project in "$@"; do
  copy=$XDG_CACHE_HOME/projects/$(basename "$project")
  mkdir -p "$copy" && tar -C "$project" --exclude .git -c . | tar -C "$copy" -x
  sources=$(find "$copy" -name '*.py' -o -name '*.go' -o -name '*.java' -o -name '*.ts' | grep -iv test | sort)
  edited=$(sed -n "$((($(wc -l <<<"$sources") + 1) / 2))p" <<<"$sources")
  for cache in none warm 'one edit'; do
    flags=("$copy")
    [[ $cache != none ]] || flags+=(--no-cache)
    check=$(best check "${flags[@]}") audit=$(best audit "${flags[@]}")
    echo "| $(basename "$project") | $cache | $check | $audit | $(awk "BEGIN { printf \"%.2f\", $audit / $check }") |"
  done
done
