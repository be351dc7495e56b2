"""The dense associative memory: the stored patterns vote on each unit, in place of weights.

It is the recall of `hopfield.py` with a steeper energy: the nearest pattern has by far most votes.
"""

import numpy as np
from numpy.typing import NDArray

from picohop.network.settle import RecallOptions, Sums, Units
from picohop.patterns.coding import HALF, Levels

_VOTES = np.array([65536, 256, 1, 0], np.float64)
"""A pattern's vote, by how much further it is from the state than the nearest pattern."""
_LANDSLIDE = 65536 + 4096
"""With fewer votes in all, one pattern has over 16 times the others', and decides every unit."""


class DenseEngine:
    """A known unit flips when the votes against it reach a sixteenth of those for it.

    An unknown unit goes with the majority. A state that matches a pattern exactly never flips.
    """

    def __init__(self, patterns: NDArray[np.int8]) -> None:
        self.order = np.arange(patterns.shape[1])
        self._patterns = patterns.astype(np.float32)

    def _distances(self, signs: Levels) -> NDArray[np.intp]:
        twice = np.vecdot(signs, signs)[:, None] - signs.dot(self._patterns.T)
        return np.asarray(twice * HALF, np.intp)

    def _votes(self, signs: Levels) -> tuple[Sums, NDArray[np.intp]]:
        distances = self._distances(signs)
        least = distances.min(1, keepdims=True, initial=signs.shape[1])
        return _VOTES[np.minimum(distances - least, 3)], least

    def fields(self, levels: Levels, cues: Levels) -> Sums:
        """The votes for on less the votes for off, in hundredths like any field."""
        return 100 * self._votes(np.sign(levels))[0] @ self._patterns

    def sweep(
        self, levels: Levels, cues: Levels, visits: Units | None, options: RecallOptions
    ) -> Levels:
        """Most cues are won by a landslide. In the rest, a change can move the votes.

        For those, jump from each unit that wants to change to the next.
        """
        if not len(self._patterns):
            return levels.copy()
        votes = self._votes(np.sign(levels))[0]
        result = options.decide(self._patterns.take(votes.argmax(1), 0), levels, cues)
        (rows,) = (votes.sum(1) >= _LANDSLIDE).nonzero()
        if not len(rows):
            return result
        result[rows] = levels[rows]
        turn = np.argsort(self.order if visits is None else visits)
        now = np.zeros((len(rows), 1), np.intp)
        while len(rows):
            state = result[rows]
            signs = np.sign(state)
            votes, least = self._votes(signs)
            voters = votes.any(0)
            total, majority = votes.sum(1, keepdims=True), votes[:, voters] @ self._patterns[voters]
            against = (total - majority * signs) / 2
            flip = (16 * against >= total - against) & (least > 0)
            pull = np.where(signs == 0, majority, np.where(flip, -signs, signs))
            wanted = options.decide(pull, state, cues[rows])
            pending = (wanted != state) & (turn >= now)
            all_at_once = (total < _LANDSLIDE) | (visits is None)
            first = np.where(pending, turn, len(turn)).min(1, keepdims=True)
            result[rows] = np.where(pending & (all_at_once | (turn == first)), wanted, state)
            going = (~all_at_once & (first < len(turn)))[:, 0]
            rows, now = rows[going], first[going] + 1
        return result

    def energy(self, signs: Levels, cues: Levels) -> NDArray[np.int64]:
        """The distance to the nearest pattern, which stands for -sum(256 ** -distance)."""
        least = self._distances(signs).min(1) if len(self._patterns) else np.zeros(len(signs))
        return np.asarray(least, np.int64)
