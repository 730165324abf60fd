"""Starts a module as `python3 -m` does, or a script, with more folders to import from."""

import os
import runpy
import sys


def start(name: str, is_module: bool, folders: "list[str]", may_not_exit: "list[str]") -> None:
    here = sys.path[0]
    sys.path += [os.path.normpath(os.path.join(here, folder)) for folder in folders]
    try:
        if is_module:
            runpy.run_module(name, run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(os.path.join(here, name), run_name="__main__")
    except SystemExit as ending:
        step = ending.__traceback__
        while step and not ending.code:
            file = os.path.basename(step.tb_frame.f_code.co_filename)
            if file in may_not_exit and file != name:
                sys.exit("The code called exit before the tests had ended.")
            step = step.tb_next
        raise
