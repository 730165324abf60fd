name: grader
description: Grades a submission by a suite, with annotations and a summary. Work that awaits review passes with a warning.
inputs:
  suite:
    description: An assignment's TOML file, a folder of them, or an ICPC package
    required: true
  submission:
    description: The work to grade
    default: .
  assignments:
    description: The assignments to grade, parted by spaces. All of them by default
    default: ""
  isolation:
    description: auto, namespaces, landlock or none. A suite with hidden files needs `landlock` on GitHub's runners
    default: auto
outputs:
  score:
    description: The score. Empty while it is undecided
    value: ${{ steps.grade.outputs.score }}
  score_certain:
    description: The points that cannot be lost
    value: ${{ steps.grade.outputs.score_certain }}
  max_score:
    description: The maximum
    value: ${{ steps.grade.outputs.max_score }}
  status:
    description: passed, failed, needs-review or grader-error
    value: ${{ steps.grade.outputs.status }}
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find . -type f -not -path './.git/*' -print0 | sort -z | xargs -0 cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/grader
        key: grader-${{ steps.source.outputs.hash }}-${{ runner.os }}-${{ runner.arch }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ runner.temp }}
      run: cargo install --locked --root "$RUNNER_TEMP/grader" --path "$GITHUB_ACTION_PATH" --target-dir "$RUNNER_TEMP/grader-target"
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/grader
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - id: grade
      shell: bash
      env:
        SUITE: ${{ inputs.suite }}
        SUBMISSION: ${{ inputs.submission }}
        ASSIGNMENTS: ${{ inputs.assignments }}
        ISOLATION: ${{ inputs.isolation }}
      run: |
        read -ra names <<<"$ASSIGNMENTS"
        status=0
        "$RUNNER_TEMP/grader/bin/grader" run --suite "$SUITE" "${names[@]/#/--assignment=}" --isolation "${ISOLATION:-auto}" "$SUBMISSION" || status=$?
        if [ "$status" = 4 ]; then
          echo "::warning title=Awaiting review::Nothing failed, but a person must look before there is a score."
        else
          exit "$status"
        fi
