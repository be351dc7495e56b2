"""Fields from a weight matrix, by the difference list.

The fields at each stored pattern are summed once, at loading. A recall starts from the pattern
nearest the cue, its home, and lists the units that differ from it. A unit's field is its field at
home plus its weights at the listed units, so the work shrinks as the state settles. The fields are
exactly those of `hopfield.py`.

A whole matrix has its columns put in the order of the sweep, so that the weights for four turns lie
side by side. The rows of the table are in that order too.
"""

from array import array

import micropython
from micropython import const

from .. import heap
from .loops import THUMB, bind
from .state import loops, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8, ptr16, ptr32
    from .state import State

_HOME = const(26)  # on the sheet

# The list is words. Its head is an engine's status, then where home's fields start in the table.
# An entry is a unit times the size of a row (1 in half a matrix), and its level less that at home.
_AWAY = const(0)  # how many entries
_HOME_ROW = const(3)
_ENTRIES = const(4)

_HALF = const(0x20000000)  # for restoring signs, as in bits_viper.py
_MASK = const(0x3FFFFFFF)
_ALL_AT_ONCE = const(256)


def inner_loops(folded: bool) -> "tuple[Any, Any]":
    """The module of loops for a matrix, and its `bind`. Only viper's can read half a matrix."""
    if THUMB and not folded:
        return heap.load("network.matrix_thumb"), bind
    return heap.load("network.matrix_viper"), lambda tables, *buffers: buffers


class Engine:
    """`table` has the fields at each home. Row 0, all-off, serves patterns that have no row."""

    slack = 0
    home_energy = None

    def __init__(self, model: "ModelData", state: "State", homes: int) -> None:
        units, (inner, gather) = model.units, inner_loops(model.folded)
        self.model, self.state = model, state
        self.table = zeros("i", units * (homes + 2) + 2)  # a spare row, and a margin after it
        self.status = zeros("i", _ENTRIES + 2 * units + 4)
        self.fields = zeros("i", units)
        self.energies = zeros("i", homes)  # of each home, with itself as the cue
        self.load, self.sweep, self.sharp_sweep = inner.load, inner.sweep, None
        model.columns = columns = array("H", range(units))
        size = 1 if model.folded else units
        if not model.folded:
            for turn, unit in enumerate(model.order):
                columns[unit] = turn
            heaviest = arrange(model.weights, model.order, state.kept)
            if units % 4 == 0 and heaviest < 32768:  # a lane holds 16 bits
                self.sharp_sweep = inner.sweep_in_fours
        self.tables: list = []
        self.bound = gather(
            self.tables, self.status, size, model.weights, columns, self.fields, state.levels,
            self.table, model.order,
        )  # fmt: skip
        self.parts = gather(
            self.tables, state.bits, state.soft, state.levels, self.status, units, state.sheet,
            homes, model.patterns, bytes(model.stride), self.energies, model.gains, self.table,
            columns, size,
        )  # fmt: skip
        self._vectors = (
            state.bits, state.unknown, state.levels, state.cue, self.fields, model.thresholds,
            model.gains, self.table, columns,
        )  # fmt: skip
        self._survey(homes, size)

    def _survey(self, homes: int, size: int) -> None:
        """Fill the table, with the same loops that recall uses. Each home is its own cue."""
        model, state, units = self.model, self.state, self.model.units
        # Until row 0 is ready it has only the thresholds and gains, and lists every unit at -100.
        for unit in range(units):
            gain, entry = model.gains[unit] if model.gains else 0, _ENTRIES + 2 * unit
            self.table[model.columns[unit]] = -100 * (model.thresholds[unit] + gain)
            self.status[entry], self.status[entry + 1] = unit * size, -100
        self.status[_AWAY], state.sheet[_HOME] = units, homes
        for home in range(-1, homes):
            if home >= 0:
                loops.unpack(state.taking, memoryview(model.patterns)[home * model.stride :])
                self.load(self.parts)
            energy = self.energy()
            _store(self._vectors, units, (home + 1) * units)
            if home >= 0:
                self.energies[home] = energy

    def reload(self) -> None:
        self.load(self.parts)
        if self.model.gains:
            _add_gains(self._vectors, self.model.units, self.status[_HOME_ROW])

    def field(self, unit: int) -> int:
        return self.fields[unit]

    def energy(self) -> int:
        """Sums every field afresh, leaving them in `fields`. That moves the levels on a sweep."""
        self.sweep(self.bound, self.model.order, self.model.units, _ALL_AT_ONCE)
        high, low = _pulls(self._vectors, self.model.units)
        return -((high << 12) + low) // 200


@micropython.viper
def arrange(weights_: object, order_: object, spare_: object) -> int:
    """Put the columns of a matrix in this order. Return the largest sum of a row's sizes."""
    weights, order, spare = ptr8(weights_), ptr16(order_), ptr8(spare_)
    units, heaviest = int(len(order_)), 0
    for row in range(units):
        start, total = row * units, 0
        for turn in range(units):
            spare[turn] = weight = weights[start + order[turn]]
            total += 256 - weight if weight & 128 else weight
        for turn in range(units):
            weights[start + turn] = spare[turn]
        heaviest = total if total > heaviest else heaviest
    return heaviest


@micropython.viper
def _store(parts: object, units: int, row: int):
    """Copy the fields to the table."""
    fields, table, columns = ptr32(parts[4]), ptr32(parts[7]), ptr16(parts[8])
    for unit in range(units):
        table[row + columns[unit]] = fields[unit]


@micropython.viper
def _add_gains(parts: object, units: int, row: int):
    """Correct a row of the table for each unit that has left its level in the cue."""
    _, _, levels_, cue_, _, _, gains_, table_, columns_ = parts
    levels, cue, gains = ptr8(levels_), ptr8(cue_), ptr16(gains_)
    table, columns = ptr32(table_), ptr16(columns_)
    for unit in range(units):
        table[row + columns[unit]] += ((gains[unit] ^ 0x8000) - 0x8000) * (cue[unit] - levels[unit])


@micropython.viper
def _pulls(parts: object, units: int) -> object:
    """100 (s.W.s - 2 threshold.s + 2 gain.cue.s), for the state s that the masks hold.

    That outgrows a word, so it is summed in two parts: 4096s, and the rest.
    """
    bits_, unknown_, _, cue_, fields_, thresholds_, gains_, _, _ = parts
    bits, unknown, cue = ptr8(bits_), ptr8(unknown_), ptr8(cue_)
    fields, thresholds, gains = ptr32(fields_), ptr32(thresholds_), ptr16(gains_)
    gained = bool(gains_)
    high = low = 0
    for unit in range(units):
        pull, bit = fields[unit] - 100 * thresholds[unit], 128 >> (unit & 7)
        if gained:
            pull += ((gains[unit] ^ 0x8000) - 0x8000) * (cue[unit] - 100)
        if not unknown[unit >> 3] & bit:
            pull = ((pull if bits[unit >> 3] & bit else 0 - pull) + _HALF & _MASK) - _HALF
            high += pull >> 12
            low += pull & 4095
    return high, low
