"""Runs the instructor's tests under pytest, and tells the grader of each on descriptor 3.

The arguments are the instructor's files, which lie in the working folder.
"""

import json
import os
import sys
import traceback
from collections.abc import Generator
from os import _exit, write
from typing import Any

WANTED = ".grader-tests"
LONGEST_TEXT = 4000
MOST_FRAMES = 8
SETTINGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
CHANNEL = os.dup(3)
os.close(3)


def tell(event: str, **facts: object) -> None:
    write(CHANNEL, json.dumps({"event": event, **facts}).encode() + b"\n")


try:
    import pytest
except ImportError as lack:
    advice = "List it in the suite's `requirements`, or run: python3 -m pip install pytest"
    tell("fault", message=f"pytest cannot be imported ({lack}). {advice}")
    _exit(0)

import grader_forgery as forgery
from grader_imports import Imports


def clip(text: str) -> str:
    return text[:LONGEST_TEXT].encode(errors="backslashreplace").decode()


class Listener:
    def __init__(self, wanted: "set[str] | None", imports: Imports) -> None:
        self.wanted, self.imports = wanted, imports
        self.facts: dict[str, Any] = {}

    def describe(self, error: BaseException) -> "dict[str, str]":
        error = self.imports.cause_of(error)
        frames = [it for it in traceback.extract_tb(error.__traceback__) if self.imports.shown(it.filename)]
        # Recursion would fill the trace with one line.
        frames = [it for at, it in enumerate(frames) if frames[at + 1 : at + 2] != [it]][-MOST_FRAMES:]
        lines = [f'  File "{self.imports.shown(it.filename)}", line {it.lineno}, in {it.name}\n    {it.line}' for it in frames]
        message = "".join(traceback.format_exception_only(type(error), error)).replace(self.imports.folder + os.sep, "")
        is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
        if is_assertion:
            message = message.removeprefix("AssertionError: ")
            message = "\n".join(it for it in message.splitlines() if it.strip() and "Use -v to" not in it)
        return {"outcome": "failed" if is_assertion else "error", "message": clip(message), "trace": clip("\n".join(lines))}

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.imports.begin()

    def pytest_exception_interact(self, node: object, call: "pytest.CallInfo[Any]") -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            self.end_all_in(node.nodeid, self.describe(error.__cause__ or error))

    def end_all_in(self, node: str, facts: "dict[str, str]") -> None:
        """A file that cannot be imported fails each of its tests."""
        for test in [node] if self.wanted is None else [it for it in self.wanted if it.startswith(f"{node}::")]:
            tell("ended", id=test, **facts)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        ours = [it for it in items if forgery.is_ours(it)]
        theirs = [it for it in items if it not in ours and (self.wanted is None or it.nodeid in self.wanted)]
        items[:] = ours[:1] + theirs + ours[1:]
        # Gradescope's helper looks for the student's files at a path of its own.
        if files := sys.modules.get("gradescope_utils.autograder_utils.files"):
            files.check_submitted_files.__defaults__ = (os.getcwd(),)
        tell("ready")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.facts = {"outcome": None, "ms": 0.0}
        if not forgery.is_ours(item):
            tell("started", id=item.nodeid)
        result = yield
        if forgery.is_ours(item):
            if self.facts["outcome"] == "passed":
                tell("forged")
        elif result.excinfo is None and self.facts["outcome"]:
            is_rigged = any(map(forgery.equals_anything, self.imports.classes()))
            if is_rigged or not forgery.assertions_fail(getattr(item, "cls", None)):
                tell("forged")
            tell("ended", id=item.nodeid, **{**self.facts, **about(item, self.facts["outcome"])})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.imports.note_fixtures(getattr(item, "fixturenames", ()))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: "pytest.CallInfo[Any]") -> Generator[None, Any, None]:
        report, facts = (yield).get_result(), self.facts
        facts["ms"] += 1000 * report.duration
        facts["output"] = clip(report.capstdout + report.capstderr) or facts.get("output", "")
        # The first failure stands, whether of the set-up, a subtest or the test itself.
        if facts["outcome"] not in (None, "passed"):
            return
        if report.failed:
            is_described = call.excinfo and not forgery.is_ours(item)
            facts.update(self.describe(call.excinfo.value) if call.excinfo and is_described else {"outcome": "failed"})
        elif report.skipped or report.when == "call":
            facts["outcome"] = report.outcome

    def pytest_internalerror(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
        tell("fault", message=clip(f"pytest stopped with {excinfo.exconly()}"))


def about(item: pytest.Item, outcome: str) -> "dict[str, object]":
    """The test's names, and what Gradescope's decorators say of it."""
    function = getattr(item, "function", None)
    file, _, name = item.nodeid.partition("::")
    title = (getattr(function, "__doc__", None) or "").strip().partition("\n")[0]
    facts: dict[str, object] = {"name": item.name, "long_name": name.replace("::", "."), "file": file, "title": clip(title)}
    facts["hidden"] = getattr(function, "__visibility__", "visible") != "visible"
    weight, score = getattr(function, "__weight__", None), getattr(function, "__score__", None)
    if isinstance(weight, (int, float)):
        facts["weight"] = weight
        if isinstance(score, (int, float)) and weight > 0:
            facts["share"] = score / weight
    if outcome != "passed" and (words := getattr(function, "__hide_errors__", None)):
        facts["public_message"] = clip(str(words))
    return facts


def start() -> None:
    files, wanted = sys.argv[1:], None
    if os.path.exists(WANTED):
        with open(WANTED, encoding="utf-8") as file:
            wanted = set(file.read().splitlines())
        os.unlink(WANTED)
    named = {test.partition("::")[0] for test in wanted or ()}
    tests = [it for it in files if (it in named if wanted else it.endswith(".py"))]
    tests = [it for it in tests if os.path.basename(it) not in ("conftest.py", "__init__.py")]
    settings = next((it for it in files if os.path.basename(it) in SETTINGS), None)
    options = ["-c", settings or os.devnull, "--rootdir=.", "--confcutdir=.", "-o", "addopts="]
    options += ["-q", "--tb=no", "--no-header", "--no-summary", "--continue-on-collection-errors"]
    for plugin in "cacheprovider", "doctest", "junitxml", "pastebin", "stepwise":
        options += ["-p", f"no:{plugin}"]
    listener = Listener(wanted, Imports(files))
    status = pytest.main([*options, forgery.write_tests(), *(f"./{it}" for it in tests)], [listener])
    if status == pytest.ExitCode.USAGE_ERROR:
        # The instructor's conftest.py may import the student's code, and that may fail.
        tell("unloaded")
    tell("done")
    sys.stderr.flush()
    _exit(0)
