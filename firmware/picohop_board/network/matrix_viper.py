"""The matrix engine's loops, for every port. An Arm chip loads them too, to read half a matrix."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr16, ptr32

_HOME = const(26)  # on the sheet

_AWAY = const(0)  # the head of a difference list: see matrix.py
_START = const(1)
_ENERGY = const(2)
_HOME_ROW = const(3)
_ENTRIES = const(4)

_HALF = const(0x20000000)  # for restoring signs, as in bits_viper.py
_MASK = const(0x3FFFFFFF)


@micropython.viper
def load(bound: object) -> bool:
    """List the units whose levels differ from home, taking the levels for the cue too.

    It goes backwards, so that a sweep in pixel order finds each unit at the end of the list.
    With gains, home's fields and energy depend on the cue, so they are corrected in a spare row.
    """
    (bits_, soft_, levels_, diffs_, units, sheet, homes, patterns_, blank, energies,
     gains_, table_, columns, size) = bound  # fmt: skip
    bits, levels, soft = ptr8(bits_), ptr8(levels_), ptr8(soft_)
    diffs, patterns, home = ptr32(diffs_), ptr8(blank), ptr32(sheet)[_HOME]
    diffs[_START] = 0xFFFF
    row = energy = start = 0
    if home < int(homes):
        diffs[_START], row = home, (home + 1) * int(units)
        patterns, energy = ptr8(patterns_), ptr32(energies)[home]
        start = home * (int(units) + 31 >> 5 << 2)
    table, spare = ptr32(table_), (int(homes) + 1) * int(units)
    diffs[_HOME_ROW] = spare if gains_ else row
    for at in range(int(units) if gains_ else 0):
        table[spare + at] = table[row + at]
    end = _ENTRIES
    at = int(units) + 7 >> 3
    while at:
        at -= 1
        theirs = patterns[start + at]
        others = bits[at] ^ theirs | soft[at]
        unit = at * 8 + 7
        while others:
            if others & 1:
                step = levels[unit] - 200 * (theirs >> (7 - unit & 7) & 1)
                diffs[end], diffs[end + 1] = unit * int(size), step
                end += 2
                if gains_:  # an unknown cue pixel forfeits its gain, and a wrong one twice that
                    gain = (ptr16(gains_)[unit] ^ 0x8000) - 0x8000
                    energy += gain if levels[unit] == 100 else 2 * gain
                    table[spare + ptr16(columns)[unit]] += gain * step
            others >>= 1
            unit -= 1
    diffs[_AWAY], diffs[_ENERGY] = end - _ENTRIES >> 1, energy
    return False


sweep_in_fours = None  # only the Thumb form is quicker than `sweep`


@micropython.viper
def sweep(bound: object, visits: object, count: int, mode: int) -> int:
    """The matrix engine's sweep, as `network/__init__.py` describes it."""
    return int(_sweep(0, 0, bound, visits, count, mode))


@micropython.viper
def _sweep(x: int, at: int, bound: object, visits_: object, count: int, mode: int) -> int:
    diffs_, size_, weights_, columns_, fields_, levels_, table_, _ = bound
    diffs, weights, columns = ptr32(diffs_), ptr8(weights_), ptr16(columns_)
    fields, levels = ptr32(fields_), ptr8(levels_)
    table, visits = ptr32(table_), ptr16(visits_)
    size = int(size_)
    home = diffs[_HOME_ROW]
    end = _ENTRIES + 2 * diffs[_AWAY]
    # A weight read as `byte ^ 128` is 128 too big. That error is the same for every unit.
    excess = 0
    for entry in range(_ENTRIES, end, 2):
        excess += diffs[entry + 1] << 7
    tally = 0
    turn = 0
    while turn - count:
        at = visits[turn]
        turn += 1
        unit = at
        column = columns[unit]
        x = table[column + home]
        field = x - excess
        at = end - _ENTRIES
        while at and size == 1:  # a folded matrix keeps each weight in the row of the later unit
            x = diffs[at + (_ENTRIES - 2)]
            x = (x * (x + 1) >> 1) + unit if x > unit else (unit * (unit + 1) >> 1) + x
            field = (weights[x] ^ 128) * diffs[at + (_ENTRIES - 1)] + field
            at -= 2
        while at:
            x = diffs[at + (_ENTRIES - 2)]
            x += column
            x = weights[x] ^ 128
            field = x * diffs[at + (_ENTRIES - 1)] + field
            at -= 2
        at = unit
        x = (field + _HALF & _MASK) - _HALF
        fields[unit] = x
        old = levels[at]
        if not x:
            x = 2 * (old - (mode & 0xFF)) + 1
        x = ((0 - x) >> 30) & 200  # all ones, shifted down from the sign, if x is above 0
        new = x
        x -= old
        if not x:
            continue
        levels[at] = new
        tally |= 1
        if (old - 100) * (new - 100) < 0:
            tally += 2
        if mode >> 8:
            continue
        excess += x << 7
        at, row = end - 2, unit * size
        while at >= _ENTRIES and diffs[at + 0] != row:
            at -= 2
        if at < _ENTRIES:
            diffs[end] = row
            diffs[end + 1] = x
            end += 2
        elif diffs[at + 1] + x & _MASK:
            diffs[at + 1] = diffs[at + 1] + x
        else:
            end -= 2
            diffs[at + 0] = diffs[end]
            diffs[at + 1] = diffs[end + 1]
    diffs[_AWAY] = end - _ENTRIES >> 1
    return tally
