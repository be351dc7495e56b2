"""Measuring a cue against its best pattern, for the verdict that the host shares."""

import micropython
from micropython import const

from .. import heap
from ..common import verdict
from .state import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr16, ptr32
    from .state import State

_COST = const(0)  # the words of the sheet
_RIVAL_COST = const(1)
_KNOWN = const(2)
_INK = const(3)
_DISTANCE = const(4)
_MISSING = const(5)
_CONTACTS = const(6)
_SPAN = const(7)
_COVARIANCE = const(8)
_CUE_VARIANCE = const(9)
_VARIANCE = const(10)
_PIXELS = const(11)
_OUTLINE = const(12)
_SPREAD = const(13)
_BEST = const(20)
_RIVAL = const(21)
_NEAREST = const(22)
_WHY = const(23)
_APART = const(24)
_HOME = const(26)

_BLANK = const(5)  # verdict.BLANK
_CLEAR = const(48)  # verdict.CLEAR
_COPY = const(2)  # model_data.COPY


def describe(model: "ModelData", sheet: "array") -> None:
    """Put on the sheet the facts that no cue changes."""
    sheet[verdict.NEIGHBOURS] = heap.load("common.views").neighbours(model.width, model.height)
    sheet[verdict.BAR] = verdict.chance_bar(sum(not flag & _COPY for flag in model.flags) or 1)


def prepare(model: "ModelData", state: "State", correlate: object) -> tuple:
    """The parts for `weigh`. `correlate` is that of `greys`, if the model has several levels."""
    sheet = state.sheet
    masks = (
        sheet, state.bits, state.unknown, model.patterns, model.stride, model.units,
        model.units // model.height, model.levels,
    )  # fmt: skip
    return (
        sheet, loops.compare, state.comparing, model.units, model.owners, model.spreads, correlate,
        masks, verdict.judge,
    )  # fmt: skip


@micropython.viper
def weigh(parts: object) -> bool:
    """Judge the best pattern as an explanation of the masks. True if other views may do better."""
    sheet_, compare, comparing, units, owners, spreads, correlate, masks, judge = parts
    sheet = ptr32(sheet_)
    sheet[_HOME] = row = sheet[_BEST] & 0xFFF
    compare(comparing, row)
    known, ink, missing = sheet[_KNOWN], sheet[_INK], sheet[_MISSING]
    sheet[_APART] = distance = sheet[_DISTANCE]
    both = ink - distance + missing
    theirs = both + missing
    sheet[_NEAREST] = sheet[_BEST]
    sheet[_COST] = sheet[_BEST] >> 12
    sheet[_RIVAL_COST] = sheet[_RIVAL] >> 12
    sheet[_PIXELS] = known
    sheet[_CUE_VARIANCE] = ink * (known - ink)
    sheet[_VARIANCE] = theirs * (known - theirs)
    sheet[_OUTLINE] = 128 * sheet[_OUTLINE] // int(units)
    sheet[_SPREAD] = ptr16(spreads)[ptr16(owners)[row]]
    covariance = known * both - ink * theirs
    if correlate:
        covariance = int(correlate(masks, row))
        sheet[_PIXELS] = known // int(masks[-1])
    sheet[_COVARIANCE] = covariance if covariance > 0 else 0
    if distance > 1 and not missing:
        sheet[_SPAN] = int(heap.load("network.blots").span(masks, row))
    sheet[_WHY] = why = int(judge(sheet_))
    return why != _CLEAR and why != _BLANK and distance > 0
