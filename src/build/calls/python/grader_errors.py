"""Describes an exception, with the student's frames alone. It imports nothing, as a student's file may have any name."""

import builtins
from os import sep

from grader_modules import BrokenCell, Work
from grader_quiet import Stopped
from grader_values import name_of, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})

CALL_FILE = "<call>"
MOST_FRAMES = 8
LONGEST_MESSAGE = 2000
LONGEST_LINE = 200
TAKES_ANY_ARGUMENTS = 0x4
MISFITS = (" positional argument", " keyword argument", " keyword-only argument", "() takes no arguments")


def frames(error: BaseException) -> "list[tuple[CodeType, int]]":
    found = []
    step = vars(BaseException)["__traceback__"].__get__(error)
    while step:
        found.append((step.tb_frame.f_code, step.tb_lineno))
        step = step.tb_next
    return found


def is_ours(code: "CodeType") -> bool:
    return code.co_filename == CALL_FILE or f".grader{sep}" in code.co_filename


def message_of(error: BaseException) -> str:
    try:
        return str.__str__(str(error))[:LONGEST_MESSAGE]
    except BaseException:  # noqa: BLE001
        return ""


def misfit(error: BaseException) -> str:
    """What is wrong, if the call itself has the wrong arguments or uses a name that is not there."""
    message, inner = message_of(error), [code for code, _ in frames(error) if not is_ours(code)]
    if type(error) is NameError and not inner and message.startswith("name '"):
        name = message.split("'")[1]
        return f"The call uses `{name}`, which your code does not define."
    if type(error) is not TypeError or not any(sign in message for sign in MISFITS):
        return ""
    # A decorator passes the arguments on, so its frame comes before the error.
    name = message.partition("(")[0].rpartition(".")[2]
    if "()" in message and all(code.co_flags & TAKES_ANY_ARGUMENTS and code.co_name != name for code in inner):
        return f"The call does not fit your parameters: {message}."
    return ""


def place(work: Work, path: str, line: int, function: str) -> str:
    source = next((source for source in work.sources if source.path == path), None)
    shown = source.shown if source else path[len(work.folder) + 1 :]
    where = f"line {line}"
    for first, number in source.cells if source else ():
        if first <= line:
            where = f"cell {number}, line {line - first + 1}"
    try:
        with open(path, "rb") as file:
            code = file.read().splitlines()[line - 1].decode("utf-8", "replace").strip()
    except (OSError, IndexError):
        code = ""
    return f'  File "{shown}", {where}{function}\n    {code[:LONGEST_LINE]}'.rstrip()


def trace(work: Work, error: BaseException) -> "list[str]":
    steps = [(code.co_filename, line, f", in {code.co_name}") for code, line in frames(error) if not is_ours(code)]
    if isinstance(error, SyntaxError):
        steps.append((str(error.filename), error.lineno or 1, ""))
    steps = [step for step in steps if step[0].startswith(work.folder + sep)]
    # Recursion would fill the trace with one line.
    steps = [step for index, step in enumerate(steps) if steps[index + 1 : index + 2] != [step]]
    return [place(work, path, line or 1, function) for path, line, function in steps[-MOST_FRAMES:]]


def reply(work: Work, word: str, error: BaseException) -> bytes:
    kinds = vars(type)["__mro__"].__get__(type(error))
    names = [name_of(kind) for kind in kinds if kind is not object]
    message, lines = message_of(error), trace(work, error)
    if isinstance(error, Stopped):
        sentence = f"The call needs top-level code that {message}, and that was not run to its end."
        return text("unclear") + text("\n".join([sentence, *lines[:1]]))
    if isinstance(error, BrokenCell):
        *lines, last = message.splitlines()
        name, _, message = last.partition(": ")
        names = [name]
    elif isinstance(error, SyntaxError):
        message = str(error.msg)
    # A missing module is known by this line, wherever it was imported.
    if lines or isinstance(error, ImportError):
        lines.append(f"{names[0]}: {message}".partition("\n")[0] if message else names[0])
    return text(word) + b"[%b]" % b"".join(map(text, names)) + text(message) + text("\n".join(lines))
