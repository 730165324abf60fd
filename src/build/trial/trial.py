"""Runs, silences or skips one statement at the top level of a student's file that a harness imports."""

import builtins
import io
import os
import sys

IS_WATCHED = False
ALLOWED = os.environ.get("GRADER_TOP_LEVEL")


def run(kind: str, line: int, source: str) -> None:
    caller = sys._getframe(1)
    code = compile("\n" * line + source, caller.f_code.co_filename, "exec")
    if caller.f_globals.get("__name__") == "__main__":
        exec(code, caller.f_globals, caller.f_locals)  # noqa: S102
        return
    # A harness that stands in for the keyboard, or listens to the import, means the code to run.
    is_fed = sys.stdin is not sys.__stdin__ or not isinstance(builtins.input, type(len))
    is_captured = sys.stdout is not sys.__stdout__ or not isinstance(builtins.print, type(len))
    is_heard = bool(ALLOWED) or (IS_WATCHED and is_captured)
    if kind == "reads" and not (ALLOWED == "all" or (is_heard and is_fed)):
        return
    if kind == "prints" and not is_heard:
        return
    streams = sys.stdin, sys.stdout, sys.stderr
    # A spare statement may print or read through another module, or keep a stream for later.
    keeps_stream = any(word in source for word in ("sys.std", "logging", "Handler"))
    is_muted = not is_heard and (kind == "needed" or not keeps_stream)
    if is_muted:
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = io.TextIOWrapper(io.BytesIO(), "utf-8")
    real_exit = os._exit
    vars(os)["_exit"] = real_exit if ALLOWED == "all" else sys.exit
    try:
        exec(code, caller.f_globals, caller.f_locals)  # noqa: S102
    except SystemExit:
        if ALLOWED == "all":
            raise
    except Exception:
        if ALLOWED or kind == "needed":
            raise
    finally:
        vars(os)["_exit"] = real_exit
        if is_muted:
            sys.stdin, sys.stdout, sys.stderr = streams
