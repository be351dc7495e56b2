"""Viewing a cue moved back, or with a flat band hidden, to find the pattern that costs least.

`common/views.py` says what each view costs. The host's `views.py` finds the same one.
"""

import micropython
from micropython import const

from ..common import verdict, views
from ..heap import load
from .judge import weigh
from .state import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr32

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
_UNMOVED = verdict.UNMOVED
_NEAR, _KEPT = views.NEAR, views.KEPT


@micropython.viper
def search(parts: object) -> object:
    """Noise alone does not surely explain the cue, so see whether a move or a band does.

    This leaves the verdict on the sheet, and the state where the network starts. Return its move.
    """
    sheet_, grid, reach, state, weighing, ranks, move, keep_bits, keep_gaps, bits, gaps = parts
    sheet = ptr32(sheet_)
    known, ink, rival = sheet[_KNOWN], sheet[_INK], sheet[_RIVAL]
    near, moved, band = known // int(_NEAR), _UNMOVED, -1
    if reach:
        move(keep_bits, 0, 0)
        partial, most = move(keep_gaps, 0, 0), ink // int(_KEPT)
        most = most if most < near else near
        partial = partial and gaps
        moved = load("network.moves").search(sheet_, ranks, bits, partial, reach, most, near)

    # A band weighs three times what the plain cue does, and is of no use past four times the best.
    left = (sheet[_DISTANCE] - 1) // 3  # so at most this many differences may stay in view
    left = left if left < near else near
    left = left if left < (sheet[_BEST] >> 12) // 3 else (sheet[_BEST] >> 12) // 3
    bands, sides = load("network.bands"), 0
    if sheet[_LIMIT_GIVEN] == _NONE:
        sides = int(bands.flat_sides(grid, sheet[_DISTANCE] - left))
    if not reach:
        if not sides:
            return _UNMOVED
        move(keep_bits, 0, 0)
        move(keep_gaps, 0, 0)
    for side in range(4):
        if sides >> side & 1:
            move(bits, 0, 0)
            move(gaps, 0, 0)
            hidden = int(bands.hide(grid, side, state.unknown))
            on, seen = ink - (hidden & 0x7FFF), known - (hidden >> 15)
            if on and on < seen and int(_KEPT) * seen >= int(state.units):  # noqa: SIM102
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
        load("network.moves").look(grid, moved[0], moved[1], state.levels)
        state.pack()
        sheet[_MOVED], sheet[_LOST] = 1, ink - sheet[_INK]
    elif band >= 0:
        load("network.bands").hide(grid, band, state.unknown)
        load("network.bands").blank(state.levels, state.unknown, state.units)
        state.pack()
        sheet[_HIDDEN] = apart - ((sheet[_BEST] >> 12) - int(views.BAND[0])) // int(views.BAND[1])
    weigh(weighing)
    # Under a rule that the user named, a band changes the verdict but not the cue.
    if sheet[_WHY] % _SURE < _BLANK and (moves or state.model.auto):
        _copy(state.cue, state.levels)
        if moves:
            apart = sheet[_DISTANCE] + sheet[_LOST]
    else:
        loops.pack(state.taking, state.cue, 100, 100)
        moved = _UNMOVED
    sheet[_MOVED] = sheet[_LOST] = sheet[_HIDDEN] = 0
    sheet[_BEST], sheet[_RIVAL] = best, rival
    sheet[_NEAREST], sheet[_APART] = nearest, apart
    return moved


def _copy(target: bytearray, source: bytearray) -> None:
    target[:] = source  # viper cannot take such a slice
