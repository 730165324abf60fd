"""Leaves out the `site` module's work until a package needs it. Its `.pth` files can cost more than all of a student's calls."""

import site
import sys

site.setquit()
site.sethelper()
is_done = not sys.flags.no_site


def prepare_for(modules: "list[str]") -> None:
    global is_done
    if not is_done and any(name not in getattr(sys, "stdlib_module_names", ()) for name in modules):
        is_done = True
        site.main()


def imported_by(code: str) -> "list[str]":
    """A superset of the modules that these lines import."""
    lines = [line.replace(",", " ").split() for line in code.replace(";", "\n").splitlines() if "import" in line]
    return [word.partition(".")[0] for words in lines for word in (words[1:2] if words[0] == "from" else words[1:] or words)]
