#!/usr/bin/env bash
# A run installs the suite's requirements, so that they are in the image. Having no work, it fails with 1.
root=${GRADER_ROOT:-/autograder}
cd "$root/source" && chmod +x grader &&
    { GRADER_CACHE=$root/cache ./grader run @ARGUMENTS@ "$(mktemp -d)" --audience staff --isolation none || [ $? = 1 ]; }
