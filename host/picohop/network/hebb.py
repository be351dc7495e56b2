"""Hebb's fields without the matrix, which is quicker when there are few patterns for the units.

The result is that of `hopfield.py`: a sum over Hebb's weights can be regrouped as a sum over the
patterns, each counted by its overlap with the state.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from picohop.network.matrix import WeightedEngine, exact_float, through
from picohop.network.settle import Sums, Units
from picohop.patterns.coding import Levels

_BLOCK = 64
_SMALL = 256
"""Up to this many units, cutting them into blocks costs more than it saves."""


class HebbEngine(WeightedEngine):
    """field[i] = sum(x[i] * (x . level) for each pattern x) - P * level[i], with no matrix."""

    def __init__(self, patterns: NDArray[np.int8]) -> None:
        count, units = patterns.shape
        pixels = patterns.astype(np.float32)
        # By Cauchy-Schwarz, no sum for a field is above 200 * size, nor for an energy above size^2.
        size = math.sqrt(units * np.abs(pixels @ pixels.T).sum(dtype=float))
        exact = exact_float(200 * size)
        self.order = np.arange(units)
        self._patterns, self._count = pixels.astype(exact), np.array(count, exact)
        self._columns = np.ascontiguousarray(self._patterns.T)
        self._less_half = np.full(count, -0.5, exact_float(size**2))
        self._diagonal = np.full(units, count / 2, self._less_half.dtype)

    def fields(self, levels: Levels, cues: Levels) -> Sums:
        fields: Sums = levels.dot(self._columns).dot(self._patterns)
        fields -= self._count * levels
        return fields

    def _forward(self, visits: Units) -> Callable[[Levels], Sums]:
        if len(visits) > _SMALL:
            return _Blocks(self._patterns, visits).passed_on
        return through(self._columns @ self._patterns, visits)

    def energy(self, signs: Levels, cues: Levels) -> NDArray[np.int64]:
        """-1/2 sum(overlap^2), less the share of it that is the diagonal, which Hebb leaves out."""
        overlaps = signs.dot(self._columns).astype(self._less_half.dtype, copy=False)
        squares, diagonal = overlaps * overlaps, (signs * signs).dot(self._diagonal)
        return np.asarray(squares.dot(self._less_half) + diagonal, np.int64)


class _Blocks:
    """The units in the order of their visits, cut into blocks of one size.

    Earlier blocks reach a unit through the overlaps. Its own block reaches it through the little
    corner of the matrix that the block needs.
    """

    def __init__(self, patterns: Sums, visits: Units) -> None:
        self._visits, self._turns = visits, np.argsort(visits)
        self._in_order = bool((np.diff(visits) > 0).all())
        self._pixels = np.ascontiguousarray(self._cut(patterns))
        self._columns = np.ascontiguousarray(self._pixels.mT)
        self._corners = np.triu(self._columns @ self._pixels, 1)

    def _cut(self, rows: Sums) -> Sums:
        """Blocks x rows x units. The last block is filled up with zeros."""
        rows = rows if self._in_order else rows.take(self._visits, 1)
        if spare := -len(self._visits) % _BLOCK:
            rows = np.hstack([rows, np.zeros((len(rows), spare), rows.dtype)])
        return rows.reshape(len(rows), rows.shape[1] // _BLOCK, _BLOCK).swapaxes(0, 1)

    def passed_on(self, changes: Levels) -> Sums:
        moves = self._cut(changes)
        overlaps = moves[:-1] @ self._columns[:-1]
        for block in range(1, len(overlaps)):  # a running total, and quicker than cumsum
            overlaps[block] += overlaps[block - 1]
        gained = moves @ self._corners
        gained[1:] += overlaps @ self._pixels[1:]
        gained = gained.swapaxes(0, 1).reshape(len(changes), -1)
        return gained[:, : len(self._visits)] if self._in_order else gained.take(self._turns, 1)
