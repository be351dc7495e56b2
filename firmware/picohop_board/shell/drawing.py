"""Cues and states as rows of `#`, `.` and `?`, a short piece at a time."""

from array import array

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8
    from ..network.cues import Cue

_PIECE = const(256)  # units
_SHADES = b".:-=+*%#"


def marks(cue: "Cue", start: int, end: int, width: int) -> bytearray:
    """A character for each of these units, with `","` before each row of `width` but the first."""
    first = (start - 1) // width + 1 if start else 1
    text = bytearray(end - start + 3 * ((end - 1) // width + 1 - first))
    draw(0, start, text, cue, type(cue) is array, end, first * width, width)
    return text


def quoted(
    cue: "Cue", model: "ModelData", head: bytes = b'"', tail: bytes = b'"'
) -> "Iterator[bytes | bytearray]":
    """The rows as JSON strings."""
    units = model.units
    yield head
    for start in range(0, units, _PIECE):
        yield marks(cue, start, min(start + _PIECE, units), units // model.height)
    yield tail


def row(cue: "Cue", model: "ModelData", y: int, levels: int) -> "Iterator[bytearray]":
    """A row as people see it, with one shade for each `levels` units."""
    width, step = model.units // model.height, _PIECE // levels * levels
    for start in range(y * width, (y + 1) * width, step):
        text = marks(cue, start, min(start + step, (y + 1) * width), model.units)
        if levels > 1:
            for pixel in range(len(text) // levels):
                units = text[pixel * levels : (pixel + 1) * levels]
                text[pixel] = 63 if b"?" in units else _SHADES[units.count(b"#") * 7 // levels]
            text = text[: len(text) // levels]
        yield text


def lines(
    cue: "Cue", model: "ModelData", answer: "Cue | None" = None
) -> "Iterator[str | bytes | bytearray]":
    """A picture for people, or two with an arrow between."""
    for y in range(model.height):
        yield b"  "
        yield from row(cue, model, y, model.levels)
        if answer:
            yield b"  ->  " if y == (model.height - 1) // 2 else b"      "
            yield from row(answer, model, y, model.levels)
        yield ""


@micropython.viper
def draw(
    at: int, unit: int, text_: object, cue_: object, grey: bool, end: int, stop: int, width: int
) -> int:
    """Draw from `unit` to `end`, into `text` from `at`. Return where that ends.

    A new row starts at `stop`, and then after each `width` units.
    """
    text, cue = ptr8(text_), ptr8(cue_)  # `at` and `unit` come first, to live in registers
    while True:
        if stop > end:
            stop = end
        while grey and unit - stop:
            mark = 63  # ?
            if cue[unit] & 128:
                mark = 46  # .
            elif cue[unit]:
                mark = 35  # #
            text[at] = mark
            at += 1
            unit += 1
        while unit - stop:
            if cue[unit >> 3] << (unit & 7) & 128:
                text[at] = 35
            else:
                text[at] = 46
            at += 1
            unit += 1
        if unit == end:
            return at
        text[at] = 34  # ","
        text[at + 1] = 44
        text[at + 2] = 34
        at += 3
        stop += width
