variables:
  GRADER_VERSION: "@VERSION@"
  # The git URL of the grader. A variable of the project or the group comes first.
  GRADER_SOURCE: "@SOURCE@"

grade:
  image: rust:1.95-bookworm
  cache:
    key: grader-$GRADER_VERSION
    paths: [.grader-bin]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -qq --no-install-recommends @PACKAGES@
  script:
    - |
      install() { cargo install --locked --root "$CI_PROJECT_DIR/.grader-bin" --git "${GRADER_SOURCE:?set it to the git URL of the grader}" "$@" "grader@$GRADER_VERSION"; }
      [ -x .grader-bin/bin/grader ] || (cd / && { install --tag "v$GRADER_VERSION" || install; })
    - |
      .grader-bin/bin/grader run @ARGUMENTS@ --report junit=grader-junit.xml || exit $?
  # Work that awaits review passes with a warning.
  allow_failure:
    exit_codes: [4]
  artifacts:
    when: always
    reports:
      junit: grader-junit.xml
