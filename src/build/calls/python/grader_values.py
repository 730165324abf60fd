"""Reads and writes values in the grader's notation.

A value is read through its base type's own methods, so that no subclass can pass for what it is not.
"""

import builtins
import sys
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})

MOST_BYTES = 8 << 20
MOST_DEPTH = 200
LONGEST_DESCRIPTION = 200
BATCH = 4096
Generator = type(item for item in "")
modules = sys.modules
digit_limit = getattr(sys, "get_int_max_str_digits", int)
limit_digits = getattr(sys, "set_int_max_str_digits", int)


class TooLarge(BaseException):
    pass


def read(data: bytes) -> "Any":
    limit = digit_limit()
    limit_digits(0)
    items: list[Any] = []
    outer = []
    at = 0
    while at < len(data):
        mark = data[at]
        at += 1
        if mark in b"[(<{":
            outer.append(items)
            items = []
            continue
        value: object
        if mark in b"id":
            end = data.index(b";", at)
            value = (int if mark in b"i" else float)(data[at:end])
            at = end + 1
        elif mark in b"s":
            start = data.index(b":", at) + 1
            at = start + int(data[at : start - 1])
            value = data[start:at].decode()
        elif mark in b"ntf":
            value = None if mark in b"n" else mark in b"t"
        else:
            if mark in b"}":
                value = dict(zip(items[::2], items[1::2]))
            else:
                value = items if mark in b"]" else tuple(items) if mark in b")" else set(items)
            items = outer.pop()
        items.append(value)
    limit_digits(limit)
    return items[0]


def write(value: object) -> bytes:
    """Runs the student's code if the value holds a generator."""
    writer = Writer()
    writer.add(value, 0)
    return bytes(writer.data)


def text(words: str, mark: bytes = b"s", most: int = MOST_BYTES) -> bytes:
    data = str.encode(words, "utf-8", "backslashreplace")[:most].decode("utf-8", "ignore").encode()
    return b"%b%d:%b" % (mark, len(data), data)


def name_of(kind: type) -> str:
    return str(vars(type)["__name__"].__get__(kind))


def library_type(module: str, name: str) -> "Any":
    """No value has a library's type before that library is loaded. The empty tuple matches nothing."""
    found = modules.get(module)
    is_students = hasattr(getattr(found, "__loader__", None), "is_students")
    kind = getattr(found, name, None)
    return kind if isinstance(kind, type) and not is_students else ()


def describe(value: object) -> str:
    name = name_of(type(value))
    try:
        shown = str.__str__(repr(value))[:LONGEST_DESCRIPTION]
    except BaseException:  # noqa: BLE001
        shown = ""
    # An address would differ from run to run.
    if not shown or " at 0x" in shown:
        return f"<{name} object>"
    return shown if name in shown else f"{name} {shown}"


class Writer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.float_mark = b"d"

    def expect(self, count: int) -> None:
        if len(self.data) + count > MOST_BYTES:
            raise TooLarge

    def add(self, value: "Any", depth: int) -> None:
        kind = type(value)
        if value is None:
            self.data += b"n"
        elif kind is bool:
            self.data += b"t" if value else b"f"
        elif issubclass(kind, int):
            self.add_integer(value)
        elif issubclass(kind, float):
            self.data += b"%b%b;" % (self.float_mark, float.__repr__(value).encode())
        elif issubclass(kind, str):
            self.add_string(value)
        elif issubclass(kind, list):
            self.add_all(b"[]", list, value, depth)
        elif issubclass(kind, tuple):
            self.add_all(b"()", tuple, value, depth)
        elif issubclass(kind, (set, frozenset)):
            self.add_all(b"<>", set if issubclass(kind, set) else frozenset, value, depth)
        elif issubclass(kind, dict):
            self.add_each(b"{}", (part for pair in dict.items(value) for part in pair), depth)
        elif kind is Generator:
            self.add_each(b"[]", value, depth)
        else:
            self.add_from_library(value, depth)
        if len(self.data) > MOST_BYTES:
            raise TooLarge

    def add_integer(self, value: int) -> None:
        self.expect(int.bit_length(value) * 3 // 10)
        try:
            digits = int.__repr__(value)
        except ValueError:
            limit_digits(0)
            digits = int.__repr__(value)
        self.data += b"i%b;" % digits.encode()

    def add_string(self, value: str) -> None:
        self.expect(str.__len__(value))
        try:
            data = str.encode(value)
            self.data += b"s%d:%b" % (len(data), data)
        except UnicodeEncodeError:
            self.data += text("<str that is not valid Unicode>", b"o")

    def open(self, brackets: bytes, depth: int) -> None:
        if depth >= MOST_DEPTH:
            raise TooLarge
        self.data += brackets[:1]

    def add_each(self, brackets: bytes, items: "Iterable[object]", depth: int) -> None:
        self.open(brackets, depth)
        for item in items:
            self.add(item, depth + 1)
        self.data += brackets[1:]

    def add_all(self, brackets: bytes, base: "Any", value: object, depth: int) -> None:
        self.expect(base.__len__(value))
        self.open(brackets, depth)
        items = base.__iter__(value)
        while batch := tuple(islice(items, BATCH)):
            # Long lists of small integers are common, and the time that we take counts as the student's.
            if all(type(item) is int and item.bit_length() < 64 for item in batch):
                self.data += b"i%d;" * len(batch) % batch
                self.expect(0)
            else:
                for item in batch:
                    self.add(item, depth + 1)
        self.data += brackets[1:]

    def add_from_library(self, value: "Any", depth: int) -> None:
        kind = type(value)
        if issubclass(kind, base := library_type("_collections", "deque")) or issubclass(
            kind, base := library_type("array", "array")
        ):
            self.add_all(b"[]", base, value, depth)
        elif issubclass(kind, base := library_type("decimal", "Decimal")) and not base.is_snan(value):
            is_whole = base.is_finite(value) and base.__eq__(value, base.to_integral_value(value))
            self.expect(base.adjusted(value))
            self.add(base.__int__(value) if is_whole else base.__float__(value), depth)
        elif issubclass(kind, base := library_type("fractions", "Fraction")):
            top, bottom = base._numerator.__get__(value), base._denominator.__get__(value)
            fits_float = top.bit_length() - bottom.bit_length() < 1023
            self.add(top / bottom if bottom != 1 and fits_float else top // bottom, depth)
        elif issubclass(kind, (library_type("numpy", "ndarray"), library_type("numpy", "generic"))):
            self.add_from_numpy(value, depth)
        else:
            self.data += text(describe(value), b"o", LONGEST_DESCRIPTION)

    def add_from_numpy(self, value: object, depth: int) -> None:
        array = modules["numpy"].asarray(value)
        self.expect(array.size)
        kind, size = array.dtype.kind, array.dtype.itemsize
        if kind not in "biufUOT":
            self.data += text(describe(value), b"o", LONGEST_DESCRIPTION)
            return
        self.float_mark = b"g" if kind == "f" and size <= 4 else b"d"
        self.add((array.astype(float) if kind == "f" else array).tolist(), depth)
        self.float_mark = b"d"
