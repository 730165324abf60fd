"""Lets the tests import the student's files, and run them, as if they lay in the working folder."""

import builtins
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from traceback import walk_stack

from grader_modules import Loader, Work, read_plan

STUDENTS_TESTS = re.compile(r"test_.*\.py|.*_test\.py")
DOTTED_IMPORT = re.compile(r"(?m)^\s*(?:from|import)\s+([\w.]+)(?:\s+import\s+(\w+))?")
BUILT_IN = builtins.input, builtins.print


def are_streams_replaced() -> bool:
    """Whether a test has put its own in their place, to answer or to hear the code."""
    replaced = [it for it in (sys.stdin, sys.stdout) if it not in (sys.__stdin__, sys.__stdout__)]
    is_by_test = any(type(it).__module__ != "_pytest.capture" for it in replaced)
    return is_by_test or (builtins.input, builtins.print) != BUILT_IN


class Imports:
    """The finder for the student's modules. It sets their top-level trials aside, unless a test watches the import."""

    def __init__(self, tests: "list[str]") -> None:
        self.folder = os.path.dirname(os.path.dirname(os.path.abspath(sys.argv[0])))
        self.here, self.tests = os.getcwd(), tests
        self.is_watched = False
        self.work: Work | None = None

    def begin(self) -> None:
        """pytest has its plugins by now, so none can come from the student's files."""
        self.work = work = Work(self.folder, read_plan(self.folder))
        code = "\n".join(Path(it).read_text("utf-8", "replace") for it in self.tests if it.endswith(".py"))
        work.asked.update(re.findall(r"\w+", code))
        if work.roots and work.roots[0] != self.here:
            self.link(work.roots[0])
        for module, name in DOTTED_IMPORT.findall(code):
            self.restore_package([*module.split("."), name])
        sys.meta_path[sys.meta_path.index(work)] = self
        sys.path.insert(0, self.here)
        sys.setrecursionlimit(max(sys.getrecursionlimit() + 100, *(it.recursion_limit for it in work.sources)))

    def link(self, root: str) -> None:
        """Nothing of the student's goes in a folder of the instructor's."""
        taken = {path.partition("/")[0] for path in self.tests} | {".grader"}
        for folder, folders, names in os.walk(root):
            inner = os.path.relpath(folder, root)
            folders[:] = [it for it in folders if inner != "." or it not in taken]
            for name in names:
                place = os.path.join(inner, name)
                if name.endswith(".py") and not STUDENTS_TESTS.fullmatch(name) and not os.path.lexists(place):
                    os.makedirs(inner, exist_ok=True)
                    os.symlink(os.path.join(folder, name), place)

    def restore_package(self, parts: "list[str]") -> None:
        """A package that was handed in alone, or as its files, has lost the folder by which the tests import it."""
        module = next((at for at, it in enumerate(parts) if os.path.exists(f"{it}.py")), 0)
        if not module or not parts[0] or os.path.lexists(parts[0]) or find_spec(parts[0]):
            return
        package = Path(*parts[:module])
        package.parent.mkdir(parents=True, exist_ok=True)
        package.symlink_to(self.work.roots[0] if self.work else self.here)

    def note_fixtures(self, fixtures: Iterable[str]) -> None:
        self.is_watched = any(it.startswith(("capsys", "capfd")) for it in fixtures)

    def find_spec(self, name: str, path: "Sequence[str] | None", _: object = None, /) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name, path)
        if self.work and spec and spec.origin:
            real = os.path.realpath(spec.origin)
            for source in self.work.sources:
                if real == os.path.realpath(source.path) and (self.work.quiet.depth or not self.is_run_as_script(real)):
                    spec.loader = Loader(name, source, self.work)
        return spec

    def is_run_as_script(self, path: str) -> bool:
        """Whether a test watches the import, and goes on to use no function or class of the file."""
        if not (self.is_watched or are_streams_replaced()):
            return False
        codes = [frame.f_code for frame, _ in walk_stack(None)]
        used = {name for it in codes if os.path.relpath(it.co_filename, self.here) in self.tests for name in it.co_names}
        return used.isdisjoint(re.findall(r"(?m)^(?:def|class)\s+(\w+)", Path(path).read_text("utf-8", "replace")))

    def classes(self) -> "list[type]":
        modules = [it.module for it in self.work.sources if it.module] if self.work else []
        own = [(it, module) for module in modules for it in vars(module).values() if isinstance(it, type)]
        return [it for it, module in own if it.__module__ == module.__name__]

    def cause_of(self, error: BaseException) -> BaseException:
        return self.work and self.work.cause_of(error) or error

    def shown(self, path: str) -> str:
        """The name of a file of the student's or the instructor's. Empty for any other."""
        for folder in self.here, self.folder:
            if path.startswith(folder + os.sep) and ".grader" not in path[len(folder) :]:
                return path[len(folder) + 1 :]
        return ""
