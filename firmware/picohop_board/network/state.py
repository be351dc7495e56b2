"""The units of one network, held both as levels and as bits, with their distance to each pattern.

A level is stored plus 100, so that it fits an unsigned byte: 0 is off, 100 unknown, 200 on.
"""

from array import array

import micropython
from micropython import const

from .loops import THUMB, bind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8

if TYPE_CHECKING or not THUMB:
    from . import bits_viper as loops
else:
    from . import bits_thumb as loops

_BEST = const(20)  # the words of the sheet
_HOME = const(26)
_WORDS = const(30)

_EXACT = const(0x7FFF)  # as a slack or a limit: more than any distance
_FOR_COUNTING = (0x01010101, 0xAAAAAAAA, 0x0F0F0F0F, 0x33333333)  # bits, in the Thumb loops

# Two words for each nibble: its four levels, and how many of them are on.
_NIBBLES = bytearray(
    byte
    for n in range(16)
    for byte in [200 * (n >> shift & 1) for shift in (3, 2, 1, 0)] + [bin(n).count("1"), 0, 0, 0]
)


def zeros(typecode: str, count: int) -> array:
    """An array of halfwords ("H") or words ("i")."""
    numbers = array(typecode, range(count))  # made from bytes, it would need the heap twice over
    _clear(count * (2 if typecode == "H" else 4), numbers)
    return numbers


@micropython.viper
def _clear(size: int, buffer: object):
    data = ptr8(buffer)
    while size:
        size -= 1
        data[size] = 0


class State:
    """The `levels` as they change, and the `cue` that they started from.

    Of the masks, `bits` has the units that are on, and `soft` those that are grey or `unknown`.
    """

    def __init__(self, model: "ModelData", capacity: int) -> None:
        """Take every large buffer, for so many patterns."""
        units, stride = model.units, model.stride
        self.units, self.sheet = units, zeros("i", _WORDS)
        self.levels, self.cue = bytearray(8 * stride), bytearray(8 * stride)
        self.bits, self.unknown, self.soft = bytearray(stride), bytearray(stride), bytearray(stride)
        self.spare = bytearray(2 * stride)  # for two masks more
        # Two halfwords a pattern: its distance, and a list of rows. Hebb's overlaps take both.
        self.words = memoryview(zeros("H", 2 * capacity))
        self.distances, self.rows = self.words[:capacity], self.words[capacity:]
        self.turns = array("H", range(units))  # pixel order, unless `orders` has borrowed it
        self.kept = bytearray(8 * stride)  # the levels, while `orders` looks ahead
        self._tables: list = []
        self.taking, self._packing = (
            bind(self._tables, self.bits, self.levels, copy, _NIBBLES, self.soft, units,
                 self.unknown, self.sheet)
            for copy in (self.cue, self.levels)
        )  # fmt: skip
        across, depth = units // model.height, model.levels
        # For `loops.move`: each of two masks to a half of `spare`, and then back.
        bits, unknown = memoryview(self.spare)[:stride], memoryview(self.spare)[stride:]
        pairs = (
            (self.bits, bits),
            (self.unknown, unknown),
            (bits, self.bits),
            (unknown, self.unknown),
        )
        self.moving = tuple(bind(self._tables, *(pair + (units, across, depth))) for pair in pairs)
        row, ending = (1 << across - depth) - 1, 8 * stride - units
        has_left = row * ((1 << units) // ((1 << across) - 1)) if row else 0
        has_above = (1 << units - across) - 1
        self._sides = (
            depth, (has_left << ending).to_bytes(stride, "big"),
            across, (has_above << ending).to_bytes(stride, "big"),
        )  # fmt: skip

    def use(self, model: "ModelData") -> None:
        """Measure against these patterns from now on."""
        self._changing: list = []  # the tables that hold the patterns' addresses
        self.model, self._found = model, zeros("i", 2)
        self._measuring = self.ranking(_EXACT, self._found)
        masks = (self.bits, self.unknown, model.patterns, model.stride, self.spare, self.sheet)
        self.comparing = bind(self._changing, *(_FOR_COUNTING + masks + self._sides))

    def ranking(self, slack: int, found: "Any" = None) -> "Any":
        """What `loops.rank` is bound to. Its two keys go on the sheet, or else in `found`."""
        model, found = self.model, found or memoryview(self.sheet)[_BEST:]
        rows = (found, model.owners, self.distances, model.count, model.stride, model.patterns)
        return bind(self._changing, *(_FOR_COUNTING + rows + (self.bits, self.unknown, slack)))

    def pack(self, by_sign: bool = False) -> None:
        """Work out the masks from `levels`."""
        loops.pack(self._packing, self.levels, 100, 1 if by_sign else 100)

    def measure(self) -> None:
        """Work out every distance from the masks, and make the nearest pattern home."""
        loops.rank(self._measuring, 0, 4, _EXACT)
        self.sheet[_HOME] = self._found[0] & 0xFFF
