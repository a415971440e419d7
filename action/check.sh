#!/usr/bin/env bash
# The GitHub Action's one step. action.yml sets the variables.
set -euo pipefail
out=$RUNNER_TEMP/lingflow
mkdir -p "$out"

refuse() {
  echo "::error::$1"
  exit 2
}

# Under pull_request_target the default checkout is the base, which would pass as an empty change.
if [[ -n $PULL_REQUEST_HEAD ]] && ! git merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD; then
  refuse "The checkout does not hold the pull request's last commit. Check out its head or its merge, with fetch-depth: 0."
fi
# GitHub's merge is made on the base branch as it is now, while the event names it as it was. Others' work lies between the two.
if [[ -n $PULL_REQUEST_HEAD && $INPUT_BASE == "$PULL_REQUEST_BASE" && $(git rev-parse --verify --quiet 'HEAD^2') == "$PULL_REQUEST_HEAD" ]]; then
  INPUT_BASE=$(git rev-parse 'HEAD^1')
fi
for switch in "$INPUT_TESTS" "$INPUT_MUTATE"; do
  [[ $switch =~ ^(true|false|)$ ]] || refuse "The inputs tests and mutate must be true or false."
done
# A merge queue names its pull request only in its branch.
if [[ $MERGE_GROUP_REF =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
  export PULL_REQUEST=${BASH_REMATCH[1]}
fi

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
