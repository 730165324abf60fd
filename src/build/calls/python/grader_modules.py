"""Loads a student's modules one top-level statement at a time, so that a failure costs only what needs it."""

import builtins
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder, SourceFileLoader
from os.path import join, normpath

from grader_quiet import Quiet, Stopped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})

# The flag that `from __future__ import annotations` leaves on compiled code.
LAZY_ANNOTATIONS = 0x1000000
JUPYTER = ("IPython", "ipywidgets", "google.colab")


class Source:
    """One file, as the build describes it."""

    def __init__(self, folder: str, plan: "dict[str, Any]") -> None:
        self.path = normpath(join(folder, plan["path"]))
        self.shown: str = plan["shown"]
        self.name: str = plan["name"]
        self.is_imported = bool(plan["is_imported"])
        self.imports_itself = bool(plan["imports_itself"])
        self.defined: list[str] = plan["defined"].split()
        self.imported: list[str] = plan["imported"].split()
        self.called: list[str] = plan["called"].split()
        self.owners: dict[str, str] = plan["owners"]
        self.cells: list[list[int]] = plan["cells"]
        self.broken: list[list[str]] = plan["broken"]
        self.steps: list[list[Any]] = plan["steps"]
        self.recursion_limit: int = eval(plan["recursion_limit"]) if plan["recursion_limit"] else 0
        self.module: ModuleType | None = None

    def hides_library(self) -> bool:
        """Whether it only happens to have a library's name, as `random.py` may."""
        is_taken = self.name in sys.modules or self.name in getattr(sys, "stdlib_module_names", ())
        return (is_taken or self.imports_itself) and not self.is_imported


class BrokenCell(Exception):
    """Holds what the build said of a notebook's cell."""


class Absent:
    """Stands for any part of Jupyter, and does nothing."""

    __all__ = ("display", "clear_output", "HTML", "Image", "Markdown")
    __path__ = ()

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return display if name == "display" else self

    def __call__(self, *_: object, **__: object) -> "Absent":
        return self


class Display(Absent):
    """`IPython.display` is a module, and also a function in it."""

    def __call__(self, *values: object, **_: object) -> "Any":
        for value in values:
            print(value)


display = Display()


class Loader(SourceFileLoader):
    is_students = True

    def __init__(self, name: str, source: Source, work: "Work") -> None:
        super().__init__(name, source.path)
        self.source, self.work = source, work

    def exec_module(self, module: "ModuleType") -> None:
        self.source.module = module
        with self.work.quiet:
            self.work.run(self.source, vars(module))


def read_plan(folder: str) -> "Any":
    with open(join(folder, ".grader", "plan"), "rb", buffering=0) as file:
        return eval(file.read(), {})


class Work:
    """The student's files. It is also the finder through which they import each other."""

    def __init__(self, folder: str, plan: "dict[str, Any]") -> None:
        self.folder = folder
        self.sources = [Source(folder, each) for each in plan["sources"]]
        self.roots = [normpath(join(folder, root)) for root in plan["roots"]]
        self.hidden = [source.name for source in self.sources if source.hides_library()]
        self.quiet = Quiet()
        # The names that the call uses. They decide which statements are run.
        self.asked = {"*"}
        # By name, why the statement that would have given it a value did not.
        self.failures: dict[str, BaseException] = {}
        self.skipped: list[str] = []
        self.missing_module: BaseException | None = None
        sys.path[:1] = self.roots
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        if any(source.cells for source in self.sources):
            vars(builtins).update(display=display, get_ipython=Absent())
            parts = JUPYTER + ("IPython.core", "IPython.core.interactiveshell")
            absent: dict[str, Any] = dict.fromkeys(parts, Absent())
            sys.modules.update(absent, **dict.fromkeys(("IPython.display", "IPython.core.display"), display))

    def find_spec(self, name: str, path: "Sequence[str] | None", _: object = None, /) -> "ModuleSpec | None":
        if name in self.hidden:
            path = [folder for folder in sys.path if folder not in self.roots]
        spec = PathFinder.find_spec(name, path)
        for source in self.sources:
            if spec and spec.origin == source.path:
                spec.loader = Loader(name, source, self)
        return spec

    def load(self, source: Source) -> "dict[str, Any]":
        is_package = source.path.endswith("__init__.py")
        package = source.name if is_package else source.name.rpartition(".")[0]
        if package and not source.module:
            try:
                with self.quiet:
                    __import__(package)
            except BaseException as error:  # noqa: BLE001
                self.failures.setdefault("*", error)
        if source.module:
            return vars(source.module)
        is_taken = source.name in self.hidden or source.name in sys.modules
        module = type(sys)(f"{source.name}_" if is_taken else source.name)
        loader = Loader(module.__name__, source, self)
        spec = ModuleSpec(module.__name__, loader, origin=source.path)
        vars(module).update(__file__=source.path, __package__=package, __loader__=loader, __spec__=spec)
        sys.modules[module.__name__] = module
        if package in sys.modules:
            vars(sys.modules[package]).setdefault(source.name.rpartition(".")[2], module)
        loader.exec_module(module)
        return vars(module)

    def offer_by_name(self) -> None:
        """Lets a call import a file that has a library's name. A library that the file itself uses shows through."""
        for source in self.sources:
            if source.module and source.name in self.hidden:
                if library := sys.modules.get(source.name):
                    both = type(sys)(source.name)
                    own = {name: value for name, value in vars(source.module).items() if name in source.defined}
                    vars(both).update(vars(library), **own)
                sys.modules[source.name] = both if library else source.module

    def run(self, source: Source, names: "dict[str, Any]") -> None:
        with open(source.path, "rb", buffering=0) as file:
            data = file.read()
        for bound, complaint in source.broken:
            self.failures.update(dict.fromkeys(bound.split(), BrokenCell(complaint)))
        flags = 0
        for start, end, line, action, bound, needed_by, bound_for, trial_of in source.steps:
            if not self.asked.isdisjoint(needed_by.split()):
                action = "run"
            elif action == "skip" or not self.asked.isdisjoint(trial_of.split()):
                self.skipped.append(bound)
                continue
            functions = [(name, names.get(name, vars(builtins).get(name))) for name in source.called]
            try:
                code = compile("\n" * line + data[start:end].decode(), source.path, "exec", flags, True)
                flags |= code.co_flags & LAZY_ANNOTATIONS
                self.quiet.run(code, names, action == "spare")
            except BaseException as error:  # noqa: BLE001
                cause = self.cause_of(error) or error
                self.failures.update(dict.fromkeys(bound.split(), cause))
                if isinstance(cause, ModuleNotFoundError) and not self.asked.isdisjoint(bound_for.split()):
                    self.missing_module = self.missing_module or cause
            # A trial such as `area = area(3)` or `sum = 0` must not take a function away.
            for name, function in functions:
                if callable(function) and not callable(names.get(name, function)):
                    names[name] = function

    def cause_of(self, error: BaseException) -> "BaseException | None":
        """The failure at the top level that explains why a name is not there."""
        if type(error) not in (NameError, ImportError, AttributeError):
            return None
        message = str(error)
        if message.startswith(("name '", "cannot import name '")):
            name = message.split("'")[1]
        elif message.startswith("module '"):
            name = message.split("'")[-2]
        else:
            return None
        if name not in self.failures and name in " ".join(self.skipped).split():
            return Stopped("seemed to be only a trial")
        return self.failures.get(name) or self.failures.get("*")
