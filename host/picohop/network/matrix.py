"""Fields from a weight matrix: the result of `hopfield.py`, for many cues and units at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picohop.network.settle import ALL, RecallOptions, Rows, Sums, Units, differing, narrow
from picohop.patterns.coding import Levels


def exact_float(largest: float) -> type[np.floating]:
    return np.float32 if largest < 2**24 else np.float64


def through(weights: Sums, visits: Units) -> Callable[[Levels], Sums]:
    """Passes changes on through only those weights that lead to a unit visited later."""
    turn = np.argsort(visits).astype(np.int16)
    return methodcaller("dot", weights * (turn[:, None] < turn))


class WeightedEngine(ABC):
    order: Units
    _made: tuple[Units, Callable[[Levels], Sums]] | None = None

    @abstractmethod
    def fields(self, levels: Levels, cues: Levels) -> Sums: ...

    @abstractmethod
    def _forward(self, visits: Units) -> Callable[[Levels], Sums]:
        """Gives what each unit's field gains from changes to the units visited before it."""

    def _passed_on(self, changes: Levels, visits: Units) -> Sums:
        made = self._made
        if made is None or made[0] is not visits:
            made = self._made = visits, self._forward(visits)
        return made[1](changes)

    def sweep(
        self, levels: Levels, cues: Levels, visits: Units | None, options: RecallOptions
    ) -> Levels:
        """Update one unit at a time, without a Python step for each.

        Guess that each unit meets the field it starts with; correct those fields for the guessed
        changes of earlier units; decide again. The first unit is right at once, and each round
        puts at least one more right, so a guess that repeats is exactly the one-at-a-time result.
        Two or three rounds are usual.
        """
        fields = self.fields(levels, cues)
        result = guess = options.decide(fields, levels, cues)
        if visits is None:
            return result
        rows: Rows = ALL
        unsure = differing(guess, levels)
        while unsure is not None:
            if unsure is not ALL:
                rows, fields, levels, cues, guess = narrow(
                    unsure, len(result), rows, fields, levels, cues, guess
                )
            better = options.decide(fields + self._passed_on(guess - levels, visits), levels, cues)
            unsure = differing(better, guess)
            result[rows] = guess = better
        return result


class MatrixEngine(WeightedEngine):
    """field[i] = sum(w[i][j] * level[j]) - 100 * threshold[i] + gain[i] * cue[i]"""

    def __init__(
        self, weights: NDArray[Any], thresholds: NDArray[Any], gains: NDArray[Any], order: Units
    ) -> None:
        largest = 300 * np.abs(weights, dtype=np.float32).sum(1) + 100 * (
            abs(thresholds) + abs(gains)
        )
        exact = exact_float(largest.max())
        self.order = order
        self._weights = weights.astype(exact)
        self._thresholds, self._gains = thresholds.astype(exact), gains.astype(exact)
        self._biased = bool(thresholds.any() or gains.any())

    def fields(self, levels: Levels, cues: Levels) -> Sums:
        fields: Sums = levels.dot(self._weights)
        if self._biased:
            fields += self._gains * cues - 100 * self._thresholds
        return fields

    def _forward(self, visits: Units) -> Callable[[Levels], Sums]:
        return through(self._weights, visits)

    def energy(self, signs: Levels, cues: Levels) -> NDArray[np.int64]:
        """-1/2 s.W.s + threshold.s - sum(gain * cue * s)"""
        pull = signs.dot(self._weights)
        if self._biased:
            pull += 2 * (self._gains * np.sign(cues) - self._thresholds)
        return np.asarray(np.vecdot(pull, signs, dtype=np.float64) / -2, np.int64)
