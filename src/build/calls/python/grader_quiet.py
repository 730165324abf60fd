"""Keeps a student's top-level code from reading the case's input, writing its output, exiting or running for long."""

import builtins
import os
import sys
from os import close, devnull, dup, dup2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

# Our own names for the built-ins, since the student's code may replace one.
globals().update({**vars(builtins), **globals()})

# Seconds of processor time for a statement that the call seems not to need. Each that runs out halves it.
SPARE_TIME = 0.2
# How often a statement that catches its interruption is interrupted again.
AGAIN = 0.001
STREAMS = ("stdin", "stdout", "stderr")
signal = __import__("_signal")
open_descriptor = os.open


class Stopped(BaseException):
    """A statement asked for input, or ran out of time."""


def flush(stream: "Any") -> None:
    try:
        stream.flush()
    except Exception:  # noqa: BLE001, S110
        pass


def is_open(stream: "Any") -> bool:
    try:
        return not stream.closed
    except ValueError:
        return False


class Quiet:
    """While it is entered, the standard streams lead nowhere."""

    def __init__(self) -> None:
        self.depth = 0
        self.spare_time = SPARE_TIME
        self.is_timed = False
        # To drop a wrapper that the student put round a stream would close the stream.
        self.kept: list[object] = []

    def __enter__(self) -> None:
        self.depth += 1
        if self.depth > 1:
            return
        self.streams = [getattr(sys, name) for name in STREAMS]
        for stream in self.streams[1:]:
            flush(stream)
        self.descriptors = [dup(number) for number in range(3)]
        nowhere = open_descriptor(devnull, os.O_RDWR)
        for number in range(3):
            dup2(nowhere, number)
        close(nowhere)
        self.replaced: list[tuple[dict[str, Any], str, object, object]] = []
        self.replace(vars(builtins), "input", self.ask)
        for names, name in (vars(builtins), "exit"), (vars(builtins), "quit"), (vars(os), "_exit"):
            self.replace(names, name, sys.exit)

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
        if self.depth:
            return
        for names, name, real, stand_in in self.replaced:
            if names.get(name) is stand_in:
                names[name] = real
        theirs = [getattr(sys, name, None) for name in STREAMS]
        self.kept += theirs
        for stream in theirs[1:] + self.streams[1:]:
            flush(stream)
        for number, (name, stream, descriptor) in enumerate(zip(STREAMS, self.streams, self.descriptors)):
            dup2(descriptor, number)
            close(descriptor)
            if not is_open(stream):
                stream = open(number, "w" if number else "r", encoding="utf-8", closefd=False)  # noqa: SIM115
            setattr(sys, name, stream)

    def replace(self, names: "dict[str, Any]", name: str, stand_in: object) -> None:
        self.replaced.append((names, name, names.get(name), stand_in))
        names[name] = stand_in

    def ask(self, prompt: object = "") -> str:
        # The student's code may have kept this under a name of its own.
        if not self.depth:
            return input(prompt)
        self.interrupt_after(AGAIN)
        raise Stopped("asks for input")

    def run(self, code: "CodeType", names: "dict[str, Any]", is_spare: bool) -> None:
        try:
            if is_spare:
                self.interrupt_after(self.spare_time)
            exec(code, names)  # noqa: S102
        finally:
            if self.is_timed:
                self.is_timed = False
                signal.setitimer(signal.ITIMER_PROF, 0)

    def interrupt_after(self, seconds: float) -> None:
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self.interrupt)
            signal.setitimer(signal.ITIMER_PROF, seconds, AGAIN)
            self.is_timed = True

    def interrupt(self, _: int, frame: "FrameType | None") -> None:
        if frame is None or frame.f_globals is globals():
            return
        while frame and frame.f_globals is not globals():
            # A library that is stopped halfway through its import may never load again.
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return
            frame = frame.f_back
        if frame and self.is_timed:
            self.spare_time = max(self.spare_time / 2, 10 * AGAIN)
            raise Stopped("asks for input or takes long")
