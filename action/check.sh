#!/usr/bin/env bash
# The GitHub Action's one step. action.yml sets the variables.
set -euo pipefail
out=$RUNNER_TEMP/lingflow
mkdir -p "$out"

flags=(--fail-on "$INPUT_FAIL_ON")
[[ -z $INPUT_BASE ]] || flags+=(--base "$INPUT_BASE")
[[ $INPUT_TESTS != true ]] || flags+=(--tests)
[[ $INPUT_MUTATE != true ]] || flags+=(--mutate)
if [[ -n $PULL_REQUEST ]]; then
  ids=$(accepted)
  [[ -z $ids ]] || flags+=(--accept "$ids")
fi
unset INPUT_TOKEN

# The log quotes the repository, whose text must not pass for commands to the runner.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
status=0
lingflow check "${flags[@]}" --report "github=$out/annotations" --report "markdown=$out/summary.md" \
  --report "sarif=$out/check.sarif" --report "json=$out/check.json" 2>&1 || status=$?
echo "::$pause::"

if ((status != 2)); then
  cat "$out/annotations"
  cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
fi
if ((status == 3)); then
  printf '\nTo accept, a maintainer other than the author approves this pull request with that id in the review.\n' >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
