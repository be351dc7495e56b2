"""Viper's types and the `micropython` module, for running the firmware under CPython.

Pointers are views of the buffer. Unlike viper's they check bounds and ranges, so a kernel that
would corrupt a Pico's memory raises an exception here.
"""

from array import array
from functools import partial
from types import SimpleNamespace
from typing import Any, Literal, NoReturn


def ptr8(buffer: Any) -> Any:
    """Unsigned bytes. Indexing the buffer itself, where that is the same, is quicker."""
    if type(buffer) is str:
        return buffer.encode()
    return buffer if type(buffer) in (bytearray, bytes) else memoryview(buffer).cast("B")


def _words(code: Literal["H", "i"], size: int, buffer: Any) -> Any:
    if type(buffer) is array and buffer.typecode == code:
        return buffer
    view = memoryview(buffer).cast("B")
    return view[: len(view) - len(view) % size].cast(code)


ptr16 = partial(_words, "H", 2)  # unsigned 16-bit words
ptr32 = partial(_words, "i", 4)  # signed 32-bit words, as a 32-bit Arm loads them


def _same(value: Any) -> Any:
    return value


def _no_assembler(_function: object) -> NoReturn:
    raise SyntaxError("invalid micropython decorator")  # as on a port without that emitter


micropython = SimpleNamespace(const=_same, native=_same, viper=_same, asm_thumb=_no_assembler)

# MicroPython's compiler knows these names without an import.
BUILTINS = {
    "const": _same,
    "micropython": micropython,
    "ptr8": ptr8,
    "ptr16": ptr16,
    "ptr32": ptr32,
    "uint": int,
}
