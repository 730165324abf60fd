"""At a terminal Python writes the prompt of `input` to stderr. This sends it to stdout, as under pipes."""

import builtins

read_line = builtins.input


def ask(prompt: object = "", /) -> str:
    print(prompt, end="", flush=True)
    return read_line()


builtins.input = ask
