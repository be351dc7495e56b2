"""Viewing a cue with a flat band hidden, at one side: 0 to 3 are top, bottom, left and right."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr32

_UNKNOWN = const(100)


@micropython.viper
def flat_sides(grid: object, least: int) -> int:
    """A bit for each side that has a band of at least so many units. `flats` gets its lines.

    A band is as many rows or columns as are all on, or all off.
    """
    cue_, width_, height_, depth_, flats_ = grid
    cue, flats, depth = ptr8(cue_), ptr32(flats_), int(depth_)
    width, height = int(width_), int(height_)
    across, sides = width * depth, 0
    for side in range(4):
        # A line is `runs` runs of `run` units, a row apart. The next line is `run` units on.
        lines, run, runs = height, across, 1
        if side > 1:
            lines, run, runs = width, depth, height
        flat = met = 0
        while flat - lines:
            unit = (lines - 1 - flat if side & 1 else flat) * run
            end, left = unit + run, runs
            while left and met - 3:
                if level := cue[unit] - _UNKNOWN:
                    met |= 1 + (level >> 8 & 1)
                unit += 1
                if not unit - end:
                    end += across
                    unit, left = end - run, left - 1
            if met == 3:
                break
            flat += 1
        flats[side] = flat
        if flat and flat * run * runs >= least:
            sides |= 1 << side
    return sides


@micropython.viper
def hide(grid: object, side: int, unknown_: object) -> int:
    """Mark a side's band unknown. Return how many of its units were known << 15 | were on."""
    cue_, width, height, depth, flats = grid
    cue, unknown, across = ptr8(cue_), ptr8(unknown_), int(width) * int(depth)
    lines = int(flats[side])
    runs, run, start = 1, lines * across, across * int(height)
    if side > 1:
        runs, run, start = int(height), lines * int(depth), across
    start = start - run if side & 1 else 0
    counts = 0
    for _ in range(runs):
        for unit in range(start, start + run):
            unknown[unit >> 3] |= 128 >> (unit & 7)
            if cue[unit] - _UNKNOWN:
                counts += (1 << 15) + (_UNKNOWN - cue[unit] >> 8 & 1)
        start += across
    return counts


@micropython.viper
def blank(levels_: object, unknown_: object, units: int):
    """Give the unknown level to each unit in a mask."""
    levels, unknown = ptr8(levels_), ptr8(unknown_)
    for unit in range(units):
        if unknown[unit >> 3] << (unit & 7) & 128:
            levels[unit] = _UNKNOWN
