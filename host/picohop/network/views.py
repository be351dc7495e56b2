"""Viewing cues with a flat band hidden, or moved back, to find the pattern that costs least.

`picohop_board.common.views` says what each view costs. The board's `views.py` finds the same one.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from picohop.patterns.coding import Levels
from picohop_board.common import verdict, views

Integers = NDArray[np.intp]

_NEVER = np.int16(32767)


class Views(NamedTuple):
    """Views of some cues, with a row for each. Among one cue's, the earlier wins a tie."""

    cues: Integers
    """Which cue it is a view of."""
    levels: Levels
    moves: Integers
    """How far down and right of its place the cue was. It is (0, 0) for a band."""
    lost: Integers
    """How much ink the move pushed off the grid, or -1 for a band."""


def reach(
    patterns: NDArray[np.int8], labels: Sequence[str], shape: tuple[int, int], shift: int | None
) -> int:
    """How far a cue may be moved back. With no `shift` given, the grid and the patterns decide."""
    height, width = shape
    furthest = views.reach(verdict.NONE if shift is None else shift, width, height)
    if shift is not None or not furthest or not labels:
        return furthest
    ink = patterns.reshape(len(labels), height, width, -1) > 0

    def moments(row: int) -> list[int]:
        ys, xs, _ = np.nonzero(ink[row])
        return [len(ys), int(ys.sum()), int(xs.sum())]

    def compare(one: int, other: int, down: int, right: int) -> tuple[int, int]:
        ours = ink[one, max(0, -down) : height - down, max(0, -right) : width - right]
        theirs = ink[other, max(0, down) : height + down, max(0, right) : width + right]
        return int(np.count_nonzero(ours & theirs)), int(np.count_nonzero(ours ^ theirs))

    return 0 if views.place_matters(labels, moments, compare) else furthest


def bands(pictures: NDArray[Any], least: Integers) -> Views | None:
    """For each edge, the view without the rows or columns there that are all on or all off.

    `pictures` is cues x height x width x levels. A band of under `least` units is left out.
    """
    flat, (depths, lines) = pictures.reshape(len(pictures), 1, -1), _edges(*pictures.shape[1:])
    # A band ends at the first line by which it has met both a unit that is on and one that is off.
    first_on, first_off = (np.where(met, depths, _NEVER).min(2) for met in (flat > 0, flat < 0))
    thickness = np.maximum(first_on, first_off)
    cues, sides = (thickness * lines >= least[:, None]).nonzero()
    if not len(cues):
        return None
    levels = flat[cues, 0] * (depths[sides] >= thickness[cues, sides, None])
    seen, ink = (levels != 0).sum(1), (levels > 0).sum(1)
    keep = (ink > 0) & (ink < seen) & (views.KEPT * seen >= levels.shape[1])
    cues = cues[keep]
    return Views(cues, levels[keep], np.zeros((len(cues), 2), np.intp), np.full(len(cues), -1))


@lru_cache(8)
def _edges(height: int, width: int, levels: int) -> tuple[NDArray[np.int16], Integers]:
    """For top, bottom, left and right: how many lines in each unit lies, and a line's units."""
    y, x, _ = np.indices((height, width, levels), np.int16).reshape(3, -1)
    depths = np.array([y, height - 1 - y, x, width - 1 - x])
    return depths, levels * np.array([width, width, height, height])


def moves(pictures: NDArray[Any], furthest: int, near: Integers) -> Views:
    """Each picture moved back by up to `furthest`, unless that pushes too much ink off the grid."""
    count, height, width, depth = pictures.shape
    steps, rows, columns = _steps(height, width, furthest)
    kept = (rows @ (pictures > 0).sum(3, np.float32) @ columns).astype(np.intp)
    ink = kept[:, :1, :1]  # the first step is no move at all
    lost = ink - kept
    allowed = lost <= np.minimum(ink // views.KEPT, near[:, None, None])
    allowed[:, 0, 0] = False
    cues, downs, rights = allowed.nonzero()
    downs, rights = steps[downs], steps[rights]
    padded = np.full((count, height + 2 * furthest, width + 2 * furthest, depth), np.float32(-100))
    padded[:, furthest:-furthest, furthest:-furthest] = pictures
    # Every window on the padded picture, without a copy: cues x downs x rights x its own axes.
    shape = count, len(steps), len(steps), height, width, depth
    windows = as_strided(padded, shape, padded.strides[:3] + padded.strides[1:])
    levels = windows[cues, furthest + downs, furthest + rights].reshape(-1, pictures[0].size)
    return Views(cues, levels, np.array([downs, rights]).T, lost[allowed])


@lru_cache(8)
def _steps(height: int, width: int, furthest: int) -> tuple[Integers, Levels, Levels]:
    """The moves along one axis, in the board's order, and the rows and columns that each keeps."""
    steps = np.r_[0 : -furthest - 1 : -1, 1 : furthest + 1]
    rows, columns = (
        np.isin(np.arange(size) - steps[:, None], range(size)).astype(np.float32)
        for size in (height, width)
    )
    return steps, rows, columns.T
