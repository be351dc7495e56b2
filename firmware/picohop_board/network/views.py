"""Viewing a cue moved back, or with a flat band hidden, to find the pattern that costs least.

`common/views.py` says what each view costs. The host's `views.py` finds the same one.

A move takes each pixel from so far down and right. A band is so many lines at one side: the top,
bottom, left or right, which are 0 to 3.
"""

import micropython
from micropython import const

from ..common import verdict, views
from .judge import weigh
from .state import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr32

_KNOWN = const(2)  # the words of the sheet
_INK = const(3)
_DISTANCE = const(4)
_LIMIT_GIVEN = const(14)
_HIDDEN = const(15)
_MOVED = const(16)
_LOST = const(17)
_BEST = const(20)
_RIVAL = const(21)
_NEAREST = const(22)
_WHY = const(23)
_APART = const(24)

_NONE = const(0xFFFF)  # verdict.NONE
_BLANK = const(5)  # verdict.BLANK
_SURE = const(16)  # verdict.SURE
_UNKNOWN = const(100)
_UNMOVED = verdict.UNMOVED
_NEAR, _KEPT = views.NEAR, views.KEPT


@micropython.viper
def search(parts: object) -> object:
    """Noise alone does not surely explain the cue, so see whether a move or a band does.

    This leaves the verdict on the sheet, and the state where the network starts. Return its move.
    """
    sheet_, grid, reach, state, weighing, ranks, move, keep_bits, keep_gaps, bits, gaps, _ = parts
    sheet = ptr32(sheet_)
    known, ink, rival = sheet[_KNOWN], sheet[_INK], sheet[_RIVAL]
    near = known // int(_NEAR)
    sides = 0  # a bit for each side whose band could hide enough
    if sheet[_LIMIT_GIVEN] == _NONE:
        sides = int(_flat_sides(grid, sheet[_DISTANCE] - near))
    if not (sides or reach):
        return _UNMOVED

    move(keep_bits, 0, 0)
    partial = move(keep_gaps, 0, 0)
    moved, band, units = _UNMOVED, -1, int(state.units)
    if reach:
        most = ink // int(_KEPT)
        most = most if most < near else near
        moved = _try_moves(sheet_, ranks, bits, partial and gaps, reach, most, near)
    for side in range(4):
        if sides >> side & 1:
            move(bits, 0, 0)
            move(gaps, 0, 0)
            hidden = int(_hide(grid, side, state.unknown))
            on, seen = ink - (hidden & 0x7FFF), known - (hidden >> 15)
            if on and on < seen and int(_KEPT) * seen >= units:  # noqa: SIM102
                if loops.rank(ranks, views.BAND[0], views.BAND[1], near):
                    moved, band = _UNMOVED, side
    move(bits, 0, 0)
    move(gaps, 0, 0)
    if band >= 0 or moved is not _UNMOVED or sheet[_RIVAL] != rival:
        moved = _judge_again(state, grid, weighing, moved, band)
    state.measure()
    return moved


@micropython.viper
def _judge_again(state: object, grid: object, weighing: object, moved: object, band: int) -> object:
    """Judge the best view, or with none the plain cue beside its new rival.

    If the view explains the cue, it becomes the cue. The keys are left as for the plain cue.
    """
    sheet, moves = ptr32(state.sheet), bool(moved is not _UNMOVED)
    nearest, ink = sheet[_NEAREST], sheet[_INK]
    loops.compare(state.comparing, sheet[_RIVAL] & 0xFFF)
    rival = sheet[_DISTANCE] << 14 | sheet[_RIVAL] & 0xFFF
    loops.compare(state.comparing, sheet[_BEST] & 0xFFF)
    apart = sheet[_DISTANCE]
    best = apart << 14 | sheet[_BEST] & 0xFFF
    if moves:
        _look(grid, moved[0], moved[1], state.levels)
        state.pack()
        sheet[_MOVED], sheet[_LOST] = 1, ink - sheet[_INK]
    elif band >= 0:
        _hide(grid, band, state.unknown)
        _blank(state.levels, state.unknown, state.units)
        state.pack()
        sheet[_HIDDEN] = apart - ((sheet[_BEST] >> 12) - int(views.BAND[0])) // int(views.BAND[1])
    weigh(weighing)
    # Under a rule that the user named, a band changes the verdict but not the cue.
    if sheet[_WHY] % _SURE < _BLANK and (moves or state.model.auto):
        loops.pack(state.taking, state.levels, 100, 100)
        if moves:
            apart = sheet[_DISTANCE] + sheet[_LOST]
    else:
        loops.pack(state.taking, state.cue, 100, 100)
        moved = _UNMOVED
    sheet[_MOVED] = sheet[_LOST] = sheet[_HIDDEN] = 0
    sheet[_BEST], sheet[_RIVAL] = best, rival
    sheet[_NEAREST], sheet[_APART] = nearest, apart
    return moved


@micropython.viper
def _try_moves(
    sheet_: object, ranks: object, bits: object, gaps: object, furthest: int, most_lost: int,
    near: int,
) -> object:  # fmt: skip
    """Go outwards in each direction, until a move would push too much ink off the grid.

    `bits` moves the cue's ink, and `gaps` any unknown units. Return any move that is best.
    """
    sheet, move, rank = ptr32(sheet_), loops.move, loops.rank
    price, weight, best = int(views.MOVE[0]), int(views.MOVE[1]), _UNMOVED
    for downwards in range(-1, 2, 2):
        down = downwards + 1 >> 1
        while down * downwards <= furthest:
            for rightwards in range(-1, 2, 2):
                right = rightwards + 1 >> 1
                while right * rightwards <= furthest:
                    lost = sheet[_INK] - int(move(bits, down, right))
                    # A rival that costs over four times the best changes no verdict.
                    least = price + weight * lost
                    if (
                        lost > most_lost
                        or least > sheet[_RIVAL] >> 12
                        or least > sheet[_BEST] >> 10
                    ):
                        if not right:
                            down = downwards * furthest  # every move further this way loses more
                        break
                    if down or right:
                        if gaps:
                            move(gaps, down, right)
                        if rank(ranks, least, weight, near - lost):
                            best = down, right
                    right += rightwards
                if not right:
                    break
            down += downwards
    return best


@micropython.viper
def _flat_sides(grid: object, least: int) -> int:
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
def _hide(grid: object, side: int, unknown_: object) -> int:
    """Mark a side's band unknown. Return how many of its units were known << 15 | were on."""
    cue_, width, height, depth, flats = grid
    cue, unknown, across = ptr8(cue_), ptr8(unknown_), int(width) * int(depth)
    runs, run, start = 1, ptr32(flats)[side] * across, across * int(height)
    if side > 1:
        runs, run, start = int(height), ptr32(flats)[side] * int(depth), across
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
def _blank(levels_: object, unknown_: object, units: int):
    """Give the unknown level to each unit in a mask."""
    levels, unknown = ptr8(levels_), ptr8(unknown_)
    for unit in range(units):
        if unknown[unit >> 3] << (unit & 7) & 128:
            levels[unit] = _UNKNOWN


@micropython.viper
def _look(grid: object, down: int, right: int, target_: object):
    """Fill some levels with the cue's, moved. What comes onto the grid is off."""
    source_, width, height, depth, _ = grid
    target, source, across = ptr8(target_), ptr8(source_), int(width) * int(depth)
    right *= int(depth)
    unit, offset = 0, down * across + right
    for y in range(down, down + int(height)):
        inside = y >= 0 and y < int(height)
        for x in range(right, right + across):
            target[unit] = source[unit + offset] if inside and x >= 0 and x < across else 0
            unit += 1
