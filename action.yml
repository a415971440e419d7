name: lingflow check
description: Judge a pull request for security, honest tests and the team's principles.
branding: {icon: check-circle, color: green}

inputs:
  base:
    description: The commit or branch to compare with. Empty judges the whole tree.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  tests:
    description: Run the project's tests. Install its dependencies in an earlier step.
    default: "false"
  mutate:
    description: Also mutate the changed lines.
    default: "false"
  fail-on:
    description: The mildest decision that fails the job, review or reject.
    default: review
  token:
    description: Reads the pull request's reviews. The tests never see it.
    default: ${{ github.token }}

outputs:
  sarif:
    description: The SARIF file, for github/codeql-action/upload-sarif.
    value: ${{ runner.temp }}/lingflow/check.sarif
  json:
    description: The verdict as JSON.
    value: ${{ runner.temp }}/lingflow/check.json

runs:
  using: composite
  steps:
    - name: Build lingflow
      shell: bash
      run: GOTOOLCHAIN=auto GOBIN="$RUNNER_TEMP/lingflow" go -C "$GITHUB_ACTION_PATH" install -trimpath ./cmd/lingflow ./action/accepted
    - name: Check
      shell: bash
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_MUTATE: ${{ inputs.mutate }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_REF: ${{ github.event.merge_group.head_ref }}
      run: PATH="$RUNNER_TEMP/lingflow:$PATH" bash "$GITHUB_ACTION_PATH/action/check.sh"
