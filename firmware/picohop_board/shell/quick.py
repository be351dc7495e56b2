"""The quick way to answer what programs send most: `@TAG recall 0x...`, with nothing after it.

The reply is that of `commands/recall.py`. But on the chip, making strings outlasts the recall, and
the collector stops everything for 13 ms, so this makes no objects. It is left out if heap is short.
"""

from time import ticks_diff, ticks_us

import micropython
from micropython import const

from ..common import verdict
from ..network.recall import Result
from .drawing import draw
from .replies import GRID, MEMBERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8
    from .protocol import Session

_COMMAND = b" recall 0x"
_COMMAND_SIZE = const(10)
_TAG_DIGITS = const(18)
# `_values` starts with the three that a sentence takes, and ends with `why` and `state`.
_PLACES = (3, 4, 1, 0, 2, 5, 6, 7, 8, 9, 10, 11, 12)
_MEMBERS = (MEMBERS % tuple(["{%d}" % place for place in _PLACES] + ['"'])).encode()
_int, _len, _str, _type = int, len, str, type  # a module's own names are found ten times sooner
_WORDS = {None: "null", True: "true", False: "false"}

_values: list = [None] * 15


def prepare(session: "Session") -> tuple:
    """The parts for `answer`."""
    memory, live = session.need_memory(), session.live
    cue, show = bytearray((memory.units + 7) // 8), live and live.displays and live.show
    sizes = memory.units, memory.units // memory.height
    return (session.console, session.console.line, memory, cue, show) + sizes


@micropython.viper
def answer(parts: object, length: int) -> bool:
    """Answer the console's line. False if it is another request, or the host is not reading."""
    console, line, memory, cue, show, units, width = parts
    tag_end = int(_read_request(line, length, cue))
    if not (tag_end and (lent := console.lend())):
        return False
    values, start = _values, ticks_us()
    try:
        moved = memory.recall(cue, None, None, False, None, None, _keep)
        values[12] = ticks_diff(ticks_us(), start)
        move = verdict.move_words(moved)
        if show:
            show(bytes(cue), _result(moved))
    except (ValueError, MemoryError):  # the usual way will say what is wrong
        return False
    out, write = lent
    at = int(_fill(0, out, b'{"tag": ', False))
    for digit in range(1, tag_end):
        ptr8(out)[at] = ptr8(line)[digit]
        at += 1
    at = int(_fill(at, out, _MEMBERS, True))
    at = int(_fill(at, out, verdict.OPENINGS[values[13]], False))
    at = int(_put_text(at, out, move, False))
    at = int(_fill(at, out, verdict.closing(values[13], values[2], values[5]), False))
    ptr8(out)[at] = 34  # the quote that ends the reason
    at = int(draw(_fill(at + 1, out, GRID, False), 0, out, values[14], False, units, width, width))
    write(out, _fill(at, out, b'"]}\r\n', False))
    return True


@micropython.viper
def _read_request(line_: object, length: int, cue_: object) -> int:
    """Fill `cue` from the hex digits. Return where the tag ends, or 0 for any other request."""
    line, cue, command = ptr8(line_), ptr8(cue_), ptr8(_COMMAND)
    digits = 2 * int(_len(cue_))
    tag_end = length - digits - _COMMAND_SIZE
    if line[0] != 64 or tag_end < 2 or tag_end > _TAG_DIGITS + 1:  # 64 is @
        return 0
    for at in range(1, tag_end):
        if line[at] < 48 or line[at] > 57 or (line[1] == 48 and at > 1):  # JSON has no 07
            return 0
    for at in range(_COMMAND_SIZE):
        if line[tag_end + at] != command[at]:
            return 0
    for at in range(digits):
        digit = line[length - digits + at] - 48
        if digit < 0 or digit > 9:
            digit = (digit + 48 | 32) - 87
            if digit < 10 or digit > 15:
                return 0
        cue[at >> 1] = cue[at >> 1] << 4 & 0xF0 | digit
    return tag_end


@micropython.viper
def _keep(
    outcome: object, label: object, nearest: object, settled: object, distance: object,
    flips: object, sweeps: object, energy: object, why: object, state: object, sure: object,
    explanation: object, moved: object,
) -> object:  # fmt: skip
    """Take the fields of a result, in place of making one."""
    values = _values
    values[0], values[1], values[2] = settled, nearest, distance
    values[3], values[4], values[5] = outcome, label, sure
    values[6], values[7], values[8] = explanation, moved[0], moved[1]
    values[9], values[10], values[11] = flips, sweeps, energy
    values[13], values[14] = why, state
    return moved


def _result(moved: tuple[int, int]) -> Result:
    return Result(*([_values[at] for at in (3, 4, 1, 0, 2, 9, 10, 11, 13, 14, 5, 6)] + [moved]))


@micropython.viper
def _fill(at: int, out_: object, form_: object, quoted: bool) -> int:
    """Copy an ASCII `form` into `out` from `at`, with a value for each {place}. Return the end."""
    out, form, size = ptr8(out_), ptr8(form_), int(_len(form_))
    read = 0
    while read - size:
        out[at] = form[read]
        read += 1
        if out[at] - 123 or form[read] == 34:  # 123 is {, and 34 is "
            at += 1
            continue
        place = 0
        while form[read] - 125:
            place = 10 * place + form[read] - 48
            read += 1
        read += 1
        value = _values[place]
        kind = _type(value)
        if kind is _int:
            at = int(_put_number(at, out_, value))
        elif kind is _str:
            at = int(_put_text(at, out_, value, quoted))
        else:
            at = int(_put_text(at, out_, _WORDS[value], False))
    return at


@micropython.viper
def _put_number(at: int, out: ptr8, number: int) -> int:
    if number < 0:
        out[at], number = 45, 0 - number
        at += 1
    scale = 1
    while number // 10 >= scale:
        scale *= 10
    while scale:
        out[at] = 48 + number // scale % 10
        at, scale = at + 1, scale // 10
    return at


@micropython.viper
def _put_text(at: int, out: ptr8, value: object, quoted: bool) -> int:
    """Write text as it stands in a JSON string. No label has a control character to escape."""
    text, read = ptr8(value), 0
    out[at] = 34
    at += int(quoted)
    for _ in range(int(_len(value))):
        first = text[read]
        if first == 34 or first == 92:
            out[at] = 92  # a backslash
            at += 1
        size = 1 if first < 0xC0 else 2 if first < 0xE0 else 3 if first < 0xF0 else 4  # in UTF-8
        while size:
            out[at] = text[read]
            at, read, size = at + 1, read + 1, size - 1
    out[at] = 34
    return at + int(quoted)
