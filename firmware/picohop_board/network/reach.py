"""How far a model lets a cue be moved back, which is worked out whenever its patterns change."""

import micropython

from ..common import views
from ..common.verdict import NONE
from .state import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8, ptr32


def reach(model: "ModelData") -> int:
    """How far this model lets a cue be moved back."""
    if model.upright or not model.count or (model.shift == NONE and not model.auto):
        return 0
    furthest = views.reach(model.shift, model.width, model.height)
    if furthest and model.shift == NONE:
        sums = zeros("i", 3)
        parts = (sums, model.patterns, model.stride, model.width, model.height, model.levels)

        def moments(row: int) -> "array":
            _overlap(parts, row, row, 0, 0)
            return sums

        def compare(one: int, other: int, down: int, right: int) -> tuple[int, int]:
            apart = _overlap(parts, one, other, down, right)
            return sums[0], apart

        if views.place_matters(model.owners, moments, compare):
            return 0
    return furthest


@micropython.viper
def _overlap(parts: object, one: int, other: int, down: int, right: int) -> int:
    """How many units differ where one pattern, moved, overlaps another.

    `sums` gets the ink that they share, and the sums of its rows and columns.
    """
    sums_, patterns_, stride, width, height, depth = parts
    sums, patterns = ptr32(sums_), ptr8(patterns_)
    across = int(width) * int(depth)
    right *= int(depth)
    one *= int(stride)
    other *= int(stride)
    sums[0] = sums[1] = sums[2] = apart = 0
    for y in range(int(height)):
        for x in range(across):
            if y + down >= 0 and y + down < int(height) and x + right >= 0 and x + right < across:
                here = y * across + x
                there = here + down * across + right
                ink = patterns[one + (here >> 3)] >> 7 - (here & 7) & 1
                if ink != patterns[other + (there >> 3)] >> 7 - (there & 7) & 1:
                    apart += 1
                elif ink:
                    sums[0] += 1
                    sums[1] += y
                    sums[2] += x // int(depth)
    return apart
