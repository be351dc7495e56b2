"""The Hebb engine's loops, for every port."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr16, ptr32

_AWAY = const(0)  # the words of an engine's status
_START = const(1)
_FIELD = const(3)

_HALF = const(0x20000000)  # for restoring signs, as in bits_viper.py
_MASK = const(0x3FFFFFFF)


@micropython.viper
def sum_overlaps(bound: object):
    """Work out each pattern's dot product with the levels."""
    _, levels_, patterns_, stride, overlaps_, stored, units = bound
    levels, patterns, overlaps = ptr8(levels_), ptr8(patterns_), ptr32(overlaps_)
    for row in range(int(stored)):
        start, total = row * int(stride), 0
        for unit in range(int(units)):
            if patterns[start + (unit >> 3)] & 128 >> (unit & 7):
                total += levels[unit] - 100
            else:
                total -= levels[unit] - 100
        overlaps[row] = total


@micropython.viper
def sweep(bound: object, visits_: object, count: int, mode: int) -> int:
    """The Hebb engine's sweep, as `network/__init__.py` describes it."""
    status_, levels_, patterns_, stride_, overlaps_, stored_, units = bound
    status, levels, visits = ptr32(status_), ptr8(levels_), ptr16(visits_)
    patterns, overlaps = ptr8(patterns_), ptr32(overlaps_)
    stride, stored = int(stride_), int(stored_)
    tally = 0
    for turn in range(count):
        unit = visits[turn]
        byte, bit, old = unit >> 3, 128 >> (unit & 7), levels[unit]
        field = stored * (100 - old)
        for row in range(stored):
            if patterns[row * stride + byte] & bit:
                field += overlaps[row]
            else:
                field -= overlaps[row]
        status[_FIELD] = field = (field + _HALF & _MASK) - _HALF
        new = 200 if field > 0 or (field == 0 and old >= mode & 0xFF) else 0
        if new == old:
            continue
        levels[unit] = new
        tally |= 1
        if (old - 100) * (new - 100) < 0:
            tally += 2
        if mode >> 8 == 0:
            for row in range(stored):
                step = new - old if patterns[row * stride + byte] & bit else old - new
                overlaps[row] = overlaps[row] + step
    status[_AWAY] = 100 * int(units) - overlaps[status[_START]] & _MASK
    return tally
