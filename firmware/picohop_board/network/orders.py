"""The less usual ways to sweep: in random order, all at once, clamped, or watched."""

from array import array

import micropython
from micropython import const

from ..common import verdict
from . import settle as plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..common.viper_types import object, ptr8, ptr16

    Watcher = Callable[[int, int, int, int, int], None]

_ENDING = const(27)  # on the sheet
_AWAY = const(0)  # in an engine's status
_ALL_AT_ONCE = const(256)
_BATCH = const(256)  # visits

_last: "_Sweeper | None" = None  # kept, since making one takes as long as a recall


def settle(
    engine: "Any", tie: str, order: str, seed: int, clamp: bool, watch: "Watcher | None"
) -> int:
    """As the plain `settle`. `watch` is told each visit: sweep, unit, field, sign and energy."""
    global _last
    if order not in ("fixed", "random", "sync"):
        raise ValueError("the order is fixed, random or sync")
    if not _last or _last.engine is not engine:
        _last = _Sweeper(engine)
    sweeper = _last
    sweeper.order, sweeper.seed, sweeper.clamp, sweeper.watch = order, seed, clamp, watch
    try:
        return plain.settle(sweeper.settling, tie)
    finally:
        sweeper.watch = sweeper.seen = None
        if order == "random":
            _count_up(engine.state.units, engine.state.turns)


class _Sweeper:
    """An engine that makes each sweep in one of those ways, through the real engine."""

    sharp_sweep = None

    def __init__(self, engine: "Any") -> None:
        self.engine, self.state = engine, engine.state
        self.parts, self.bound, self.status = engine.parts, engine.bound, array("i", [0] * 4)
        self.energy, self.home_energy = engine.energy, engine.home_energy
        self.reload = engine.reload
        self.order, self.seed, self.clamp, self.sweeps = "fixed", 0, False, 0
        self.watch: Watcher | None = None
        self.seen: list[bytearray] | None = None  # under sync, the last two states
        self.settling = plain.prepare(self.state.model, self)

    def load(self, parts: object) -> bool:
        self.sweeps = 0
        if self.order == "sync":
            self.seen = [self._summary()] * 2
        certain = self.engine.load(parts)
        self._report()
        return certain and not (self.clamp or self.watch)

    def sweep(self, bound: object, visits: array, count: int, mode: int) -> int:
        self.sweeps += 1
        if self.order == "random":
            visits = self.state.turns
            self.seed = _shuffle(count, self.seed, visits)
        if self.seen:
            mode |= _ALL_AT_ONCE
        tally = self._watched(visits, mode) if self.watch else self._unwatched(visits, mode)
        if tally and self.seen:
            self.seen.append(self._summary())
            if self.seen.pop(0) == self.seen[-1]:
                self.state.sheet[_ENDING] = verdict.CYCLE
            self._reload(False)
        self._report()
        return tally

    def _report(self) -> None:
        """Pass the engine's status on. Only in a random order may `settle` skip the last sweep."""
        self.status[:] = self.engine.status[:4]
        if self.seen or self.clamp or self.watch:
            self.status[_AWAY] = 1

    def _reload(self, by_sign: bool) -> None:
        """Start the engine afresh from the levels as they are, or with their greys made +-100."""
        self.state.pack(by_sign)
        self.state.measure()
        self.engine.reload()

    def _summary(self) -> bytearray:
        """Enough of the state to tell it from its others, as no unit ever turns grey."""
        self.state.pack()
        return self.state.bits + self.state.soft

    def _unwatched(self, visits: array, mode: int) -> int:
        sweep, tally = self.engine.sweep, 0
        if not self.clamp:
            return sweep(self.bound, visits, len(visits), mode)
        free = array("H", range(_BATCH))
        for start in range(0, len(visits), _BATCH):
            count = _free(free, memoryview(visits)[start : start + _BATCH], self.state.cue)
            tally = _add(tally, sweep(self.bound, free, count, mode))
        return tally

    def _watched(self, visits: array, mode: int) -> int:
        engine, watch, state = self.engine, self.watch, self.state
        assert watch
        sync, tally, energy = mode & _ALL_AT_ONCE, 0, None
        if sync:  # each visit shows the energy after the whole sweep, so look ahead to that
            state.kept[:] = state.levels
            self._unwatched(visits, mode)
            energy = self._peek_energy()
        for turn, unit in enumerate(visits):
            if self.clamp and state.cue[unit] != 100:
                continue
            change = engine.sweep(self.bound, visits[turn : turn + 1], 1, mode)
            tally = _add(tally, change)
            field = engine.field(unit)
            if energy is None or (change and not sync):
                state.kept[:] = state.levels
                energy = self._peek_energy()
            watch(self.sweeps, unit + 1, field, 1 if state.levels[unit] else -1, energy)
        return tally

    def _peek_energy(self) -> int:
        """The energy of the state, which then goes back to the levels that were kept."""
        self._reload(True)
        energy = self.engine.energy()
        self.state.levels[:] = self.state.kept
        self._reload(False)
        return energy


def _add(one: int, other: int) -> int:
    """The tally of two parts of a sweep."""
    return one + (other & ~1) | other & 1


@micropython.viper
def _count_up(count: int, units_: object):
    units = ptr16(units_)
    while count:
        count -= 1
        units[count + 0] = count


@micropython.viper
def _shuffle(count: int, seed: int, units_: object) -> int:
    """Fisher-Yates, from a 30-bit generator that the host shares. Return the next seed."""
    units = ptr16(units_)
    while count - 1:
        seed = seed * 1664525 + 1013904223 & 0x3FFFFFFF
        pick = (seed >> 14) * count >> 16
        count -= 1
        units[count + 0], units[pick] = units[pick], units[count + 0]
    return seed


@micropython.viper
def _free(free_: object, visits_: object, cue_: object) -> int:
    """Copy the visits whose cue pixel is unknown. Return how many there are."""
    free, visits, cue = ptr16(free_), ptr16(visits_), ptr8(cue_)
    end = 0
    for turn in range(int(len(visits_))):
        if cue[visits[turn]] == 100:
            free[end] = visits[turn]
            end += 1
    return end
