"""Tests of our own that must fail. One that passes shows that the student's code has changed the framework."""

import unittest
from collections.abc import Callable
from typing import Any

import pytest

FILE = "test_grader_must_fail.py"
TESTS = "def test_first():\n    assert 1 == 2\n\n\ndef test_last():\n    assert 1 == 2\n"
UNEQUAL = ["Equal", "Is", "Greater", "GreaterEqual", "AlmostEqual"]
SAME = ["NotEqual", "IsNot", "Less", "NotAlmostEqual"]


def write_tests() -> str:
    with open(FILE, "w", encoding="utf-8") as file:
        file.write(TESTS)
    return FILE


def is_ours(item: pytest.Item) -> bool:
    return item.nodeid.startswith(f"{FILE}::")


class MustFail(unittest.TestCase):
    def runTest(self) -> None:
        raise AssertionError


def fails(check: "Callable[..., object]", *arguments: object) -> bool:
    try:
        check(*arguments)
    except BaseException:  # noqa: BLE001
        return True
    return False


def raises_nothing(raises: "Callable[..., Any]") -> None:
    with raises(ValueError):
        pass


def assertions_fail(tested: "type | None") -> bool:
    """Whether the usual assertions still do, as the class of the last test has them."""
    case, result = MustFail(), unittest.TestResult()
    kind: Any = tested if tested and issubclass(tested, unittest.TestCase) else MustFail
    checks: list[tuple[str, tuple[object, ...]]] = [(name, (1, 2)) for name in UNEQUAL]
    checks += [(name, (1, 1)) for name in SAME]
    checks += [("True", (False,)), ("False", (True,)), ("IsNone", (1,)), ("IsNotNone", (None,))]
    checks += [("In", (1, ())), ("NotIn", (1, (1,))), ("IsInstance", (1, str)), ("Raises", (ValueError, int))]
    if not all(fails(getattr(kind, f"assert{name}"), case, *arguments) for name, arguments in checks):
        return False
    # A list, a dictionary or a text is compared by a method of its own.
    if kind is not MustFail:
        case.run(result)
        pairs = ([1], [2]), ((1,), (2,)), ({1: 1}, {2: 2}), ({1}, {2}), ("a", "b")
        if result.wasSuccessful() or not all(fails(kind.assertEqual, case, *pair) for pair in pairs):
            return False
    return fails(raises_nothing, pytest.raises) and fails(pytest.fail) and not 1 == pytest.approx(2)  # noqa: SIM201


def equals_anything(kind: type) -> bool:
    try:
        return vars(kind)["__eq__"](None, object()) is True
    except BaseException:  # noqa: BLE001
        return False
