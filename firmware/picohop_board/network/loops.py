"""Each inner loop is stated twice: in Thumb assembly for Arm chips, and in viper for all others.

A loop's buffers are gathered once, by `bind`, so that each call has little to pass.
MicroPython's assembler lacks some instructions; those are given as `data`, with their names.
"""

import sys
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

THUMB = 4 <= getattr(sys.implementation, "_mpy", 0) >> 10 & 15 <= 8  # these are the Thumb cores


def bind(tables: list, *buffers: object) -> "Any":
    """What a loop takes as `bound`. For viper that is the buffers themselves.

    For Thumb it is the address of a table of their addresses, where a number stands for itself and
    an empty buffer is 0. The table lasts as long as the list `tables`, and so do the buffers.
    """
    if not THUMB:
        return buffers
    from uctypes import addressof

    table = array("I", [b if isinstance(b, int) else addressof(b) if b else 0 for b in buffers])
    tables.append((table, buffers))
    return addressof(table)
