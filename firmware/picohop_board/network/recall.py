"""From a cue to a result: explain the cue, let the network settle, and compare the two."""

from array import array
from collections import namedtuple

import micropython
from micropython import const

from .. import heap
from ..common import verdict
from ..common.model_data import pattern
from . import judge, settle
from .state import State, loops, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr16, ptr32
    from .cues import Cue
    from .orders import Watcher

_LIMIT_GIVEN = const(14)  # the words of the sheet
_BEST = const(20)
_NEAREST = const(22)
_WHY = const(23)
_APART = const(24)
_SOFT = const(25)
_HOME = const(26)
_ENDING = const(27)
_FLIPS = const(28)
_SWEEPS = const(29)

_NONE = const(0xFFFF)  # verdict.NONE
_BLANK = const(5)  # verdict.BLANK
_SURE = const(16)  # verdict.SURE
_UNMOVED = verdict.UNMOVED
_EXPLANATIONS = tuple(  # looking one up is quicker than asking
    verdict.explanation(at >> 2, at & 2, bool(at & 1)) for at in range(4 * _BLANK)
)
_PACKED = (bytes, bytearray, memoryview)

Result = namedtuple("Result", (
    "outcome", "label", "nearest", "settled", "distance", "flips", "sweeps", "energy", "why",
    "state", "sure", "explanation", "moved",
))  # fmt: skip
"""As on the host, but `state` is packed like a cue. `verdict.sentence` puts `why` into words."""


class Recaller:
    """`order`, `seed`, `tie` and `radius` are the defaults for each recall, and may be set."""

    def __init__(self, model: "ModelData", homes: "int | None" = None) -> None:
        """Take every large buffer. `homes` patterns get their fields stored beside a matrix."""
        self.order, self.seed, self.tie, self.radius = "fixed", 0, model.tie, model.radius
        self.width, self.height, self.levels = model.width, model.height, model.levels
        self.units, self.state = model.units, State(model, len(model.buffers[1]))
        # Where they cost little heap, ready-made states save each recall three allocations.
        self._most_ready = 2048 // (model.stride + 44)
        if model.count > self._most_ready:
            self._most_ready = 0
        # Taken now and kept, as these would otherwise be imported again among a lesson's code.
        traits = model.traits
        self._hebb = traits.hebbian and heap.load("network.hebb").Engine
        self._dense = (model.auto or not traits.hebbian) and heap.load("network.dense").Engine
        self._correlate = model.levels > 1 and heap.load("network.greys").correlate
        self._matrix: Any = None
        if model.weights and model.count:
            make = heap.load("network.matrix").Engine
            self._matrix = make(model, self.state, model.count if homes is None else homes)
        self.study(model)
        self.gather(model)

    def study(self, model: "ModelData") -> None:
        """Work out what the verdict needs to know of these patterns. `gather` must follow."""
        self.reach = heap.load("network.reach").reach(model)
        judge.describe(model, self.state.sheet)

    def gather(self, model: "ModelData") -> None:
        """Recall from these patterns from now on. This makes the parts of each step afresh."""
        self.model, state = model, self.state
        state.use(model)
        engines = [self._matrix] if model.weights and model.count else []
        if model.traits.hebbian or not engines:  # Hebb's overlaps are quicker for a cue of greys
            make: Any = self._hebb if model.traits.hebbian else self._dense
            engines.append(make(model, state))
        weighing = judge.prepare(model, state, self._correlate)
        grid = model.width, model.height, model.levels
        viewing = (
            state.sheet, (state.cue,) + grid + (zeros("i", 4),), self.reach, state, weighing,
            state.ranking(0), loops.move,
        ) + state.moving  # fmt: skip
        ready = range(model.count if model.count <= self._most_ready else 0)
        concluding = (
            state.sheet, model.owners, model.names, [pattern(model, row) for row in ready],
            _EXPLANATIONS, state, Result, _UNMOVED,
        )  # fmt: skip
        # The bytes in a cue that can be taken as it stands, and so may be tried in other views.
        size = (model.units + 7) // 8 if model.count and not model.upright else None
        state.sheet[_LIMIT_GIVEN] = _NONE  # the steps start with the radius that was last checked
        self._steps: tuple = (
            _NONE, size, type, len, bytes, loops.unpack, state.taking, loops.rank,
            state.ranking(engines[0].slack), judge.weigh, weighing, heap.load, viewing,
            settle.settle, settle.prepare(model, engines[0]), _conclude, concluding, _UNMOVED,
        )  # fmt: skip
        upright = model.upright and (state.levels, state.cue) + grid
        full = 1 if model.traits.by_sign else 100
        self._taking = (state.taking, model.units, full, upright, [None])
        self._otherwise = model.count, state.sheet, settle.prepare(model, engines[-1])

    @micropython.native
    def recall(
        self, cue: "Cue", order: "str | None" = None, seed: "int | None" = None,
        clamp: bool = False, tie: "str | None" = None, watch: "Watcher | None" = None,
        make: "Callable[..., Any]" = Result,
    ) -> Result:  # fmt: skip
        """Recall bytes (a bit a unit, row by row, high bit first) or an array("b") of levels.

        `make` is given the fields of the result, and what it makes of them is returned.
        """
        (radius, size, type_of, length, packed, unpack, taking, rank, ranks, weigh, weighing, load,
         viewing, run, running, conclude, concluding, moved) = self._steps  # fmt: skip
        if self.radius is not radius:
            self._check_radius()
        kind = type_of(cue)
        if (kind is packed or kind is bytearray) and length(cue) == size:
            unpack(taking, cue)
        else:
            moved = _take(self._taking, cue)
            count, sheet, for_greys = self._otherwise
            if not count:
                return self._empty(cue, make)
            if sheet[_SOFT] > 6 * count:  # past this, the difference list is the slower
                running = for_greys
        rank(ranks, 0, 4, _NONE)  # views.PLAIN
        if weigh(weighing) and size and not clamp:
            moved = load("network.views").search(viewing)
        order = order or self.order
        if order == "fixed" and not (clamp or watch):
            energy = run(running, tie or self.tie)
        else:
            how = order, self.seed if seed is None else seed, clamp, watch
            energy = load("network.orders").settle(running[-1], tie or self.tie, *how)
        return conclude(concluding, energy, moved, make)

    def _check_radius(self) -> None:
        radius = self.radius
        if radius is not None and not (type(radius) is int and 0 <= radius <= _NONE):
            raise ValueError("the radius is a whole number of pixels, or None")
        self._steps = (radius,) + self._steps[1:]
        self.state.sheet[_LIMIT_GIVEN] = _NONE if radius is None else radius

    def as_seen(self, bits: bytes) -> bytes:
        """A picture as it is compared with the patterns."""
        _take(self._taking, bits)
        return bytes(self.state.bits[: len(bits)])

    def check(self, cue: "Cue") -> None:
        """Raise ValueError unless `cue` has this network's size."""
        _take(self._taking, cue)

    def _empty(self, cue: "Cue", make: "Callable[..., Any]") -> Result:
        state = bytes(self.state.bits[: (self.units + 7) // 8])
        return make(
            "unknown", None, None, None, None, 0, 0, 0, verdict.EMPTY, state, False, None, _UNMOVED
        )


@micropython.viper
def _take(parts: object, cue: object) -> object:
    """Check any cue and load it, upright if need be. Return how it was moved."""
    taking, units, full, grid, checked = parts
    if isinstance(cue, array):
        if len(cue) != units or not (cue is checked[0] or _holds_bytes(cue)):
            _refuse(units)
        checked[0] = cue  # a sensor gives the same array each time
        loops.pack(taking, cue, 0, full)
    else:
        if not (isinstance(cue, _PACKED) and int(len(cue)) == int(units) + 7 >> 3):
            _refuse(units)
        loops.unpack(taking, cue)
    if not grid:
        return _UNMOVED
    code = int(heap.load("network.upright").straighten(grid))
    loops.pack(taking, grid[0], 100, full)
    return verdict.off_centre((code >> 15) - 16384, (code & 0x7FFF) - 16384)


def _holds_bytes(numbers: array) -> bool:
    return len(bytes(numbers[:1])) == 1


def _refuse(units: int) -> None:
    raise ValueError(
        'a cue is %d bytes, with a bit for each unit, or an array("b") of %d levels'
        % ((units + 7) // 8, units)
    )


@micropython.viper
def _conclude(parts: object, energy: object, moved: object, make: object) -> object:
    """The result. It has a label only if the network settled on the one that explains the cue."""
    sheet_, owners_, names, ready, explanations, state, usual, unmoved = parts
    sheet, owners = ptr32(sheet_), ptr16(owners_)
    home, why = sheet[_HOME], sheet[_WHY] & _SURE - 1
    if sheet[_ENDING] or why >= _BLANK or owners[home] != owners[sheet[_BEST] & 0xFFF]:
        return _withheld(state, energy, make)
    label, way = names[owners[home]], (2 if sheet[_APART] else 0) + (0 if moved is unmoved else 1)
    if make is usual:
        _ = (label,)  # taking a single block keeps later allocations quick: see heap.py
    return make(
        "recalled", label, label, label, sheet[_APART], sheet[_FLIPS], sheet[_SWEEPS], energy, why,
        ready[home] if ready else pattern(state.model, home), sheet[_WHY] >= _SURE,
        explanations[4 * why + way], moved,
    )  # fmt: skip


def _withheld(state: State, energy: int, make: "Callable[..., Any]") -> Result:
    """A result with no label. It names the nearest pattern, or else the rival."""
    sheet, model = state.sheet, state.model
    names, owners, home, ending = model.names, model.owners, sheet[_HOME], sheet[_ENDING]
    why, key = verdict.refusal(sheet[_WHY] % _SURE, ending), sheet[_NEAREST]
    if why == verdict.RIVAL:
        key = sheet[_BEST + (owners[home] == owners[sheet[_BEST] & 0xFFF])]
    settled = names[owners[home]] if ending in (0, verdict.INVERTED) else None
    bits = bytes(state.bits[: (model.units + 7) // 8]) if ending else pattern(model, home)
    return make(
        verdict.OUTCOMES[why], None, names[owners[key & 0xFFF]], settled, key >> 14, sheet[_FLIPS],
        sheet[_SWEEPS], energy, why, bits, False, None, _UNMOVED,
    )  # fmt: skip
