"""Finds the function that a call names, however the student has spelt it."""

import builtins

from grader_modules import Source, Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})


class Unclear(BaseException):
    pass


def key(name: str) -> "tuple[int, str, int]":
    """The same for names that differ only in letter case and inner underscores."""
    return len(name) - len(name.lstrip("_")), name.replace("_", "").lower(), len(name) - len(name.rstrip("_"))


def alike(wanted: str, names: "Iterable[str]") -> "list[str]":
    return [name for name in names if name != wanted and isinstance(name, str) and key(name) == key(wanted)]


def is_written_in(work: Work, value: object) -> bool:
    return any(source.module and source.module.__name__ == getattr(value, "__module__", "") for source in work.sources)


def only(found: "list[tuple[str, Any]]") -> "Any":
    """The one function among these. Copies of one function, in several files, are no rivals."""

    def body(function: object) -> object:
        code = getattr(function, "__code__", None)
        return (code.co_code, code.co_consts, code.co_names) if code else id(function)

    if len(found) > 1 and any(body(function) != body(found[0][1]) for _, function in found):
        raise Unclear(f"The call could mean {' or '.join(label for label, _ in found)}.")
    return found[0][1] if found else None


def among(work: Work, places: "list[tuple[Source, str]]") -> "Any":
    work.asked.update(name for _, name in places)
    found = [(source, name) for source, name in places if callable(work.load(source).get(name))]
    # A file that wraps another's function of the same name is the one that the student would run.
    found = [(source, name) for source, name in found if not source.is_imported] or found
    return only([(f"`{name}` in {source.shown}", work.load(source)[name]) for source, name in found])


def method(work: Work, places: "list[tuple[Source, str]]") -> "Any":
    owners = [(source, owner, name) for source, name in places for owner in source.owners[name].split()]
    work.asked.update(owner for _, owner, _ in owners)
    static, bound = [], []
    for source, owner, name in owners:
        kind = work.load(source).get(owner)
        if not isinstance(kind, type) or name not in vars(kind):
            continue
        member, label = vars(kind)[name], f"`{owner}.{name}`"
        code = getattr(member, "__code__", None)
        lacks_self = code and not code.co_flags & 0x4 and code.co_varnames[: code.co_argcount][:1] != ("self",)
        if isinstance(member, (staticmethod, classmethod)):
            static.append((label, getattr(kind, name)))
        elif callable(member):
            try:
                with work.quiet:
                    made = kind()
            except BaseException as error:  # noqa: BLE001
                if not isinstance(error, TypeError):
                    work.failures[name] = work.cause_of(error) or error
                continue
            bound.append((label, Either(getattr(made, name), member) if lacks_self else getattr(made, name)))
    return only(static or bound)


class Either:
    """A method whose first parameter is not named `self`. The number of arguments shows whether it is one."""

    def __init__(self, bound: "Any", plain: "Any") -> None:
        self.bound, self.plain = bound, plain

    def __call__(self, *arguments: object) -> object:
        return (self.plain if len(arguments) == self.plain.__code__.co_argcount else self.bound)(*arguments)


def find(work: Work, wanted: str) -> "Any":
    """`None` if there is none. Only the files that may have it are loaded."""
    sources = work.sources
    searches: tuple[Callable[[], Any], ...] = (
        lambda: among(work, [(source, wanted) for source in sources if wanted in source.defined]),
        lambda: among(work, [(source, name) for source in sources for name in alike(wanted, source.defined)]),
        lambda: method(work, [(source, wanted) for source in sources if wanted in source.owners]),
        lambda: method(work, [(source, name) for source in sources for name in alike(wanted, source.owners)]),
        lambda: among(work, [(source, wanted) for source in sources if wanted in source.imported]),
    )
    for search in searches:
        if (function := search()) is not None:
            return function
    # Its name may not be in plain sight. What `from math import *` brings is not the student's.
    work.asked.add(wanted)
    for source in sources:
        names = work.load(source)
        for name in [wanted, *alike(wanted, names)]:
            if callable(names.get(name)) and is_written_in(work, names[name]):
                return names[name]
    return None


def failure(work: Work, wanted: str) -> "BaseException | None":
    """Why the function is not there, if the student did write it."""
    names = [wanted, *alike(wanted, work.failures), *(work.asked - {"*"}), "*"]
    return next((work.failures[name] for name in names if name in work.failures), None)
