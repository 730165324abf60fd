"""Lets the tests import the student's files, and run them, as if they lay in the working folder."""

import builtins
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder

from grader_modules import Loader, Work, read_plan

STUDENTS_TESTS = re.compile(r"test_.*\.py|.*_test\.py")


def streams() -> "tuple[object, ...]":
    return sys.stdin, sys.stdout, builtins.input, builtins.print


class Imports:
    """The finder for the student's modules. It sets their top-level trials aside, unless a test watches the import."""

    def __init__(self, tests: "list[str]") -> None:
        self.folder = os.path.dirname(os.path.dirname(os.path.abspath(sys.argv[0])))
        self.here, self.tests = os.getcwd(), tests
        self.usual, self.is_watched = streams(), False
        self.work: Work | None = None

    def begin(self) -> None:
        """pytest has its plugins by now, so none can come from the student's files."""
        self.work = work = Work(self.folder, read_plan(self.folder))
        for path in self.tests:
            if path.endswith(".py"):
                with open(path, encoding="utf-8", errors="replace") as file:
                    work.asked.update(re.findall(r"\w+", file.read()))
        if work.roots and work.roots[0] != self.here:
            self.link(work.roots[0])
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

    def note_streams(self, fixtures: Iterable[str] = ()) -> None:
        self.usual, self.is_watched = streams(), any(it.startswith(("capsys", "capfd")) for it in fixtures)

    def find_spec(self, name: str, path: "Sequence[str] | None", _: object = None, /) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name, path)
        is_watched = self.is_watched or streams() != self.usual
        if self.work and spec and spec.origin and not is_watched:
            real = os.path.realpath(spec.origin)
            for source in self.work.sources:
                if real == os.path.realpath(source.path):
                    spec.loader = Loader(name, source, self.work)
        return spec

    def cause_of(self, error: BaseException) -> BaseException:
        return self.work and self.work.cause_of(error) or error

    def shown(self, path: str) -> str:
        """The name of a file of the student's or the instructor's. Empty for any other."""
        for folder in self.here, self.folder:
            if path.startswith(folder + os.sep) and ".grader" not in path[len(folder) :]:
                return path[len(folder) + 1 :]
        return ""
