"""Makes one call of a student's code, and writes down what came of it.

This may be started once and forked for each case, so all that depends on the case or the student is in `main`. It and its
modules import only what an interpreter has at its start.
"""

import builtins
import gc
import os
import sys
from _io import _IOBase
from os import _exit
from sys import _getframe, getrecursionlimit, setrecursionlimit

import grader_errors as errors
import grader_functions as functions
import grader_values as values
from grader_modules import Work, read_plan
from grader_quiet import flush
from grader_server import serve
from grader_site import imported_by, prepare_for
from grader_values import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})

# Frames that lie between `main` and the student's, with room to spare.
OWN_FRAMES = 20
DEEPEST = 2**31 - 1
IS_COROUTINE = 0x80
MAY_AWAIT = 0x2000


class Call:
    def __init__(self, work: Work) -> None:
        self.work = work
        # What an exception would be reported as, just now.
        self.stage = "load-failed"
        self.own_depth = OWN_FRAMES
        frame: FrameType | None = _getframe()
        while frame:
            self.own_depth, frame = self.own_depth + 1, frame.f_back
        self.limit = 0
        setrecursionlimit(min(max(getrecursionlimit(), *(it.recursion_limit for it in work.sources)), DEEPEST))
        self.leave_room()

    def leave_room(self) -> None:
        """Gives back the depth that our own frames take from the limit, which the student's code may have set."""
        if getrecursionlimit() != self.limit:
            self.limit = min(getrecursionlimit() + self.own_depth, DEEPEST)
            setrecursionlimit(self.limit)

    def begin(self, stage: str) -> None:
        if self.work.missing_module:
            raise self.work.missing_module
        self.leave_room()
        self.stage = stage

    def function(self, name: str, arguments: "list[object]") -> bytes:
        function = functions.find(self.work, name)
        if function is None:
            if failure := functions.failure(self.work, name):
                raise failure
            return text("missing")
        self.begin("raised")
        return self.returned(function(*arguments))

    def code(self, _: str, setup: str, last: str) -> bytes:
        try:
            before = compile(setup, errors.CALL_FILE, "exec", MAY_AWAIT, True)
            judged = compile(last.strip() or "None", errors.CALL_FILE, "eval", MAY_AWAIT, True)
        except SyntaxError as error:
            raise functions.Unclear(f"The call is not valid in this version of Python: {error.msg}.") from None
        work, source = self.work, f"{setup}\n{last}"
        prepare_for([name for name in imported_by(source) if all(name != each.name for each in work.sources)])
        # A name that the call gives a value is its own.
        own = {line.partition("=")[0].strip() for line in setup.splitlines() if "=" in line}
        work.asked.update(set("".join(it if it.isalnum() or it == "_" else " " for it in source).split()) - own)
        loaded = [(each, work.load(each)) for each in reversed(work.sources)]
        names: dict[str, Any] = {}
        for _source, module in loaded:
            names.update(module)
        # What one file defines beats what another imports under the same name.
        for each, module in loaded:
            names.update({name: module[name] for name in each.defined if name in module})
        for each, module in loaded:
            names.update({name: module[name] for name in each.defined if callable(module.get(name))})
        # A trial's `list = [1, 2]` must not take a built-in function from the call.
        for name in vars(builtins):
            if name in names and not callable(names[name]) and f"{name}(" in source:
                del names[name]
        work.offer_by_name()
        self.begin("setup-raised")
        awaited(eval(before, names))
        self.begin("raised")
        value = eval(judged, names)
        return self.returned(awaited(value) if judged.co_flags & IS_COROUTINE else value)

    def returned(self, value: object) -> bytes:
        value = awaited(value)
        setrecursionlimit(max(getrecursionlimit(), 5 * values.MOST_DEPTH))
        return text("returned") + values.write(value)

    def answer(self, request: "list[Any]") -> bytes:
        try:
            return self.function(*request[1:]) if request[0] == "function" else self.code(*request[1:])
        except values.TooLarge:
            return text("too-large")
        except functions.Unclear as doubt:
            return text("unclear") + text(str(doubt))
        except BaseException as error:  # noqa: BLE001
            if isinstance(error, SystemExit) and self.stage != "load-failed":
                if not isinstance(error.code, (int, type(None))):
                    print(error.code, file=sys.stderr)
                leave(error.code & 0xFF if isinstance(error.code, int) else int(error.code is not None))
            setrecursionlimit(max(getrecursionlimit(), 5 * values.MOST_DEPTH))
            if cause := self.work.cause_of(error):
                return errors.reply(self.work, "load-failed", cause)
            if self.stage != "load-failed" and (sentence := errors.misfit(error)):
                return text("misfit") + text(sentence)
            return errors.reply(self.work, self.stage, error)


def awaited(value: "Any") -> object:
    if type(value).__name__ != "coroutine":
        return value
    import asyncio

    return asyncio.run(value)


def leave(status: int) -> None:
    """Ends at once, whatever threads are left, with every file flushed as at a normal exit."""
    files = [each for each in gc.get_objects() if issubclass(type(each), _IOBase)]
    for file in [sys.stdout, sys.stderr, *reversed(files), *STREAMS]:
        flush(file)
    _exit(status)


def main(folder: str, plan: "dict[str, Any]") -> None:
    request_path, reply_path = os.path.abspath(".grader-call"), os.path.abspath(".grader-reply")
    with open(request_path, "rb", buffering=0) as file:
        data = file.read()
    os.unlink(request_path)
    work = Work(folder, plan)
    sys.argv[:1] = [source.path for source in work.sources[:1]]
    try:
        request = values.read(data)
    except TypeError:
        reply = text("unclear") + text("Python cannot have a list, a set or a map in a set, or as a key.")
    else:
        reply = Call(work).answer(request)
    with open(reply_path, "wb") as output:
        output.write(b"[%b]" % reply)
    leave(0)


def start() -> None:
    folder = os.path.dirname(os.path.dirname(os.path.abspath(sys.argv[0])))
    plan = read_plan(folder)
    prepare_for(plan["imports"])
    # The first compilation sets up the compiler, which a forked process then need not do.
    compile("", "", "exec")
    # Frozen objects are left alone by the collector, and by our search for open files.
    gc.freeze()
    if sys.argv[-1] == "--serve":
        serve()
    main(folder, plan)


STREAMS = sys.stdout, sys.stderr
