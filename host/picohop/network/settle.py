"""Sweeping until the state is at rest: the order, ties and clamping. An engine does the sums."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from picohop.errors import PicohopError
from picohop.patterns.coding import HALF, ON, ZERO, Levels
from picohop_board.common import verdict
from picohop_board.common.limits import MAX_SEED, MAX_SWEEPS, ORDERS, TIES

Units = NDArray[np.intp]
Sums = NDArray[np.floating]
"""Whole numbers, in a float type wide enough to hold them exactly."""

Rows = Units | slice
"""Some of a batch's cues."""

ALL = slice(None)

_SMALL = np.array(1 / 128, np.float32)


@dataclass(frozen=True)
class RecallOptions:
    """How one recall runs."""

    order: str = "fixed"
    seed: int = 0
    clamp: bool = False
    tie: str = "keep"

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise PicohopError(f"order must be one of {', '.join(ORDERS)}, not {self.order!r}")
        if self.tie not in TIES:
            raise PicohopError(f"tie must be one of {', '.join(TIES)}, not {self.tie!r}")
        if not 0 <= self.seed <= MAX_SEED:
            raise PicohopError(f"seed must be from 0 to {MAX_SEED}, not {self.seed}")

    def decide(self, fields: Sums, levels: Levels, cues: Levels) -> Levels:
        """The threshold unit: the level that each unit takes when it meets this field."""
        # This is `hopfield.threshold_unit` for whole arrays. Fields are whole numbers, so adding
        # less than 1 to them decides a tie and changes nothing else.
        if self.tie == "keep":
            lean: Levels | float = (levels - HALF) * _SMALL
        else:
            lean = 0.5 if self.tie == "on" else -0.5
        new: Levels = np.copysign(ON, fields + lean).astype(np.float32, copy=False)
        return np.where(cues != 0, levels, new) if self.clamp else new


class Engine(Protocol):
    """A way to sum fields. Every array has a row for each cue."""

    order: Units

    def fields(self, levels: Levels, cues: Levels) -> Sums:
        """Each unit's field, in hundredths."""

    def sweep(
        self, levels: Levels, cues: Levels, visits: Units | None, options: RecallOptions
    ) -> Levels:
        """The levels after each unit is updated once: in the order of `visits`, or all at once."""

    def energy(self, signs: Levels, cues: Levels) -> NDArray[np.int64]:
        """The energy of states of +1 and -1 (and 0 for unknown)."""


class Settled(NamedTuple):
    """Where each cue ended, and how: 0 at rest, else `verdict.CYCLE` or `verdict.LIMIT`."""

    levels: Levels
    flips: NDArray[np.intp]
    sweeps: NDArray[np.intp]
    endings: NDArray[np.intp]


def settle(
    engine: Engine,
    cues: Levels,
    options: RecallOptions,
    on_sweep: Callable[[Levels, Levels, Units | None], None] | None = None,
) -> Settled:
    """Sweep until a sweep changes no level. Cues drop out of the batch as they finish."""
    count = len(cues)
    levels, flips = cues.copy(), np.zeros(count, np.intp)
    sweeps, endings = np.zeros(count, np.intp), np.zeros(count, np.intp)
    rows: Rows = ALL
    earlier = old = cues
    for sweep, visits in enumerate(_orders(engine.order, options), 1):
        new = engine.sweep(old, cues, visits, options)
        if on_sweep:
            on_sweep(old, new, visits)
        sweeps[rows] = sweep
        if (going := differing(new, old)) is None:
            break
        if going is not ALL:
            rows, cues, earlier, old, new = narrow(going, count, rows, cues, earlier, old, new)
        levels[rows], flipped = new, old * new < ZERO
        if count == 1:  # far quicker than a sum along rows
            flips[0] += np.count_nonzero(flipped)
        else:
            flips[rows] += flipped.sum(1)
        if visits is None:  # updating all at once can swing between two states
            endings[rows] = verdict.CYCLE
            if (going := differing(new, earlier)) is None:
                break
            rows, cues, old, new = narrow(going, count, rows, cues, old, new)
            endings[rows] = 0
        if sweep == MAX_SWEEPS:
            endings[rows] = verdict.LIMIT
            break
        earlier, old = old, new
    return Settled(levels, flips, sweeps, endings)


def differing(new: Levels, old: Levels) -> Rows | None:
    """The rows that differ, which may be `ALL` or None."""
    if len(new) == 1:  # ten times as quick as numpy, for so little
        return None if new.tobytes() == old.tobytes() else ALL
    rows = np.flatnonzero((new != old).any(1))
    return None if not len(rows) else ALL if len(rows) == len(new) else rows


def narrow(keep: Rows, count: int, rows: Rows, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
    """Go on with only some of the `rows` of a batch of `count` cues, and of arrays for them."""
    return [each[keep] for each in (np.arange(count)[rows], *arrays)]


def _orders(fixed: Units, options: RecallOptions) -> Iterator[Units | None]:
    if options.order == "random":
        return shuffles(len(fixed), options.seed)
    return repeat(fixed if options.order == "fixed" else None)


def shuffles(count: int, seed: int) -> Iterator[Units]:
    """Fisher-Yates shuffles from a 30-bit generator, small enough for the board's integers."""
    units = list(range(count))
    while True:
        for last in range(count - 1, 0, -1):
            seed = (seed * 1664525 + 1013904223) & MAX_SEED
            pick = (seed >> 14) * (last + 1) >> 16
            units[last], units[pick] = units[pick], units[last]
        yield np.array(units)
