#!/usr/bin/env python3
"""libmovegas from Python, with nothing but ctypes.

    measure.py examples/move/leaderboard
"""
import ctypes as c
import json
import sys
from contextlib import closing
from typing import Any

FORMAT_JSON = 5  # MG_FORMAT_JSON


class Error(c.Structure):
    """mg_error"""

    _fields_ = [("code", c.c_int), ("message", c.c_char * 1024)]


class Output(c.Structure):
    """mg_output"""

    _fields_ = [
        ("path", c.c_char_p),
        ("write", c.c_void_p),
        ("user", c.c_void_p),
        ("data", c.POINTER(c.c_char_p)),
        ("size", c.c_void_p),
    ]


class Handle(c.c_void_p):
    """As a subclass it stays a pointer, where c_void_p would become an int."""


class MovegasError(Exception):
    pass


library = c.CDLL("libmovegas.so.0")


def call(name: str, returns: Any, *arguments: object) -> Any:
    """Calls a function that takes an mg_error last, and fails by returning zero."""
    function = library[name]
    function.restype = returns
    error = Error()
    result = function(*arguments, c.byref(error))
    if not result:
        raise MovegasError(error.message.decode(errors="replace"))
    return result


class Chain:
    """The built-in chain."""

    def __init__(self) -> None:
        self.handle = call("mg_chain_open", Handle, None, None)

    def close(self) -> None:
        library.mg_chain_close(self.handle)

    def publish(self, folder: str) -> None:
        call("mg_chain_publish", c.c_bool, self.handle, folder.encode())

    def measure(self, sender: str, function: str, *arguments: str) -> Any:
        """Runs an entry function, and returns the JSON report of its gas."""
        words = (c.c_char_p * (len(arguments) + 1))(*(each.encode() for each in arguments))
        log = call(
            "mg_chain_measure", Handle, self.handle, sender.encode(), function.encode(), None, words
        )
        text = c.c_char_p()
        try:
            output = Output(data=c.pointer(text))
            call("mg_render", c.c_bool, log, FORMAT_JSON, None, c.byref(output))
            return json.loads(text.value or b"")
        finally:
            library.mg_free(text)
            library.mg_gaslog_free(log)


def main(package: str) -> None:
    with closing(Chain()) as chain:
        chain.publish(package)
        for rounds in (10, 100, 0):
            try:
                report = chain.measure("0xa11ce", "0xa11ce::leaderboard::play", f"u64:{rounds}")
                print(f"{rounds} rounds: {report['exec_io']['total']} internal gas")
            except MovegasError as error:
                print(f"{rounds} rounds: {error}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else ".")
