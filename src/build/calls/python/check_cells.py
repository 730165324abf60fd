"""Checks the syntax of each file in `cells`, and prints a line for each that is wrong: its number, then the error."""

import os
import sys
import warnings

MAY_AWAIT = 0x2000

warnings.simplefilter("ignore")
for name in sorted(os.listdir("cells"), key=int):
    with open(os.path.join("cells", name), "rb") as file:
        source = file.read().decode()
    try:
        compile(source, "<cell>", "exec", MAY_AWAIT)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        print(name, line, f"{type(error).__name__}: {message}", file=sys.stderr)
