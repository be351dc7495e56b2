"""Fields from a weight matrix, by the difference list.

The fields at each stored pattern are summed once, at loading. A recall starts from the pattern
nearest the cue, its home, and lists the units that differ from it. A unit's field is its field at
home plus its weights at the listed units, so the work shrinks as the state settles. The fields are
exactly those of `hopfield.py`.
"""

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

# The list is words: a head, then (unit, level less its level at home) for each entry. The head is
# an engine's status, and then where home's fields start in the table.
_AWAY = const(0)  # how many entries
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
        self.table = zeros("i", units * (homes + 1))
        self.status = zeros("i", _ENTRIES + 2 * units + 4)
        self.fields = zeros("i", units)
        self.energies = zeros("i", homes)  # of each home, with itself as the cue
        self.load, self.sweep = inner.load, inner.sweep
        self.tables: list = []
        self.bound = gather(
            self.tables, self.status, 0 if model.folded else units, model.weights, model.gains,
            self.fields, state.levels, state.cue, self.table, (1 << 22) // units + 1,
        )  # fmt: skip
        largest = model.count if model.traits.hebbian else 127  # weight: a lane holds 16 bits
        in_fours = not (units % 4 or model.gains) and units * largest < 32768
        self.sharp_sweep = inner.sweep_in_fours if in_fours and model.order == state.turns else None
        self.parts = gather(
            self.tables, state.bits, state.soft, state.levels, self.status, units, state.sheet,
            homes, model.patterns, bytes(model.stride), self.energies, model.gains,
        )  # fmt: skip
        self._pulling = (
            state.bits, state.unknown, state.cue, self.fields, model.thresholds, model.gains,
        )  # fmt: skip
        self._survey(homes)

    def _survey(self, homes: int) -> None:
        """Fill the table, with the same loops that recall uses."""
        model, state, units = self.model, self.state, self.model.units
        unknown = bytes([100]) * len(state.cue)
        # Until row 0 is ready it has only the thresholds, and every unit is listed at -100.
        for unit in range(units):
            self.table[unit] = -100 * model.thresholds[unit]
            self.status[_ENTRIES + 2 * unit], self.status[_ENTRIES + 2 * unit + 1] = unit, -100
        self.status[_AWAY], state.cue[:], state.sheet[_HOME] = units, unknown, homes
        self.energy()
        self.table[:units] = self.fields
        for home in range(homes):
            loops.unpack(state.taking, memoryview(model.patterns)[home * model.stride :])
            state.cue[:] = unknown
            self.load(self.parts)
            self.energies[home] = self.energy() - sum(model.gains)
            self.table[(home + 1) * units : (home + 2) * units] = self.fields

    def field(self, unit: int) -> int:
        return self.fields[unit]

    def energy(self) -> int:
        """Sums every field afresh, leaving them in `fields`. That moves the levels on a sweep."""
        self.sweep(self.bound, self.model.order, self.model.units, _ALL_AT_ONCE)
        high, low = _pulls(self._pulling, self.model.units)
        return -((high << 12) + low) // 200


@micropython.viper
def _pulls(parts: object, units: int) -> object:
    """100 (s.W.s - 2 threshold.s + 2 gain.cue.s), for the state s that the masks hold.

    That outgrows a word, so it is summed in two parts: 4096s, and the rest.
    """
    bits_, unknown_, cue_, fields_, thresholds_, gains_ = parts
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
