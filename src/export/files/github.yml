name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      GRADER_VERSION: "@VERSION@"
      # The git URL of the grader. A variable of the repository or the organisation comes first.
      GRADER_SOURCE: ${{ vars.GRADER_SOURCE || '@SOURCE@' }}
    outputs:
      score: ${{ steps.grade.outputs.score }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/grader
          key: grader-${{ env.GRADER_VERSION }}-${{ runner.os }}-${{ runner.arch }}
      - name: Install the grader
        if: steps.cache.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}
        run: |
          : "${GRADER_SOURCE:?set the variable GRADER_SOURCE to the git URL of the grader}"
          install() { cargo install --locked --root "$RUNNER_TEMP/grader" --git "$GRADER_SOURCE" "$@" "grader@$GRADER_VERSION"; }
          install --tag "v$GRADER_VERSION" || install
      # Saved now, because a job that ends red saves nothing at its end.
      - uses: actions/cache/save@v4
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/grader
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - id: grade
        name: Grade
        run: |
          status=0
          "$RUNNER_TEMP/grader/bin/grader" run @ARGUMENTS@ || status=$?
          if [ "$status" = 4 ]; then
            echo "::warning title=Awaiting review::Nothing failed, but a person must look before there is a score."
          else
            exit "$status"
          fi
