"""Forks a process for each case, before any of the student's code is loaded."""

import os
import sys

LONGEST_PATH = 4096


def serve() -> None:
    """Returns in each new process, once that has its streams and its working folder."""
    # The public module takes several times as long to import.
    sockets = __import__("_socket")
    # A later case could reach this process's working folder through /proc.
    os.chdir("/")
    requests = sockets.socket(fileno=0)
    while rights := requests.recvmsg(64, sockets.CMSG_SPACE(64))[1]:
        start, *streams = memoryview(rights[0][2]).cast("i")
        # Forked twice, the process is the child of the sandbox's init, which measures it and ends it.
        parent = os.fork()
        if not parent:
            if os.fork():
                os._exit(0)
            requests.detach()
            become_case(start, streams)
            return
        os.waitpid(parent, 0)
        requests.send(b"!")
        for descriptor in start, *streams:
            os.close(descriptor)
    os._exit(0)


def become_case(start: int, streams: "list[int]") -> None:
    os.setpgid(0, 0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(os.read(start, LONGEST_PATH))
    os.close(start)
    sys.argv.pop()
