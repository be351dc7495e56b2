"""Hebb's fields without the matrix: sum(x[i] * overlap) - P * level[i], over the patterns x.

A pattern's overlap is its dot product with the levels. Regrouping the sums of
`hopfield.py` in this way gives exactly the same integers.
"""

import micropython
from micropython import const

from .loops import THUMB, bind
from .state import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr16, ptr32
    from .state import State

if TYPE_CHECKING or not THUMB:
    from .hebb_viper import sum_overlaps, sweep
else:
    from .hebb_thumb import sum_overlaps, sweep

_KNOWN = const(2)  # the words of the sheet
_SOFT = const(25)
_HOME = const(26)

_AWAY = const(0)  # the words of an engine's status
_START = const(1)
_FIELD = const(3)

_HALF = const(0x20000000)  # for restoring signs, as in bits_viper.py
_MASK = const(0x3FFFFFFF)


class Engine:
    slack = const(0x7FFF)  # every distance must be exact
    sharp_sweep = None

    def __init__(self, model: "ModelData", state: "State") -> None:
        self.state, self.status = state, zeros("i", 4)
        self.overlaps = state.words[: 2 * model.count]
        self.load, self.sweep = _load, sweep
        self.tables: list = []
        self.bound = bind(
            self.tables, self.status, state.levels, model.patterns, model.stride, self.overlaps,
            model.count, model.units,
        )  # fmt: skip
        self.parts = (
            state.sheet, self.status, state.distances, self.overlaps, self.bound,
            model.count, model.units,
        )  # fmt: skip

    def reload(self) -> None:
        _load(self.parts)

    def field(self, unit: int) -> int:
        return self.status[_FIELD]

    def home_energy(self) -> int:
        return self._energy(self.state.units)

    def energy(self) -> int:
        return self._energy(self.state.sheet[_KNOWN])

    def _energy(self, known: int) -> int:
        count = self.state.model.count
        high, low = _squares(self.overlaps, count)
        return (known * count - (high << 12) - low) // 2


@micropython.viper
def _squares(overlaps_: object, count: int) -> object:
    """The sum of the overlaps' squares. It outgrows a word, so it is in 4096s and the rest."""
    overlaps, high, low = ptr32(overlaps_), 0, 0
    for row in range(count):
        overlap = ((overlaps[row] + _HALF & _MASK) - _HALF) // 100
        high += overlap * overlap >> 12
        low += overlap * overlap & 4095
    return high, low


@micropython.viper
def _load(parts: object) -> bool:
    sheet_, status_, distances_, overlaps_, bound, count, units = parts
    sheet, status = ptr32(sheet_), ptr32(status_)
    distances, overlaps = ptr16(distances_), ptr32(overlaps_)
    if sheet[_SOFT]:  # the distances took each grey for +-100
        sum_overlaps(bound)
    else:
        for row in range(int(count) - 1, -1, -1):  # backwards, as they take the distances' place
            overlaps[row] = 100 * (int(units) - 2 * distances[row])
    status[_START] = sheet[_HOME]
    status[_AWAY] = 100 * int(units) - overlaps[sheet[_HOME]] & _MASK
    return False
