"""How a cue correlates with a pattern, for a model with several units to each grey pixel."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr32

_CUE_VARIANCE = const(9)  # the words of the sheet
_VARIANCE = const(10)


@micropython.viper
def correlate(masks: object, row: int) -> int:
    """Sum the variances over each level by itself, and likewise the covariance, to return.

    The units of a grey pixel come on in order, so taken together any two pictures would correlate.
    """
    sheet_, bits_, unknown_, patterns_, stride, units, _, depth = masks
    sheet, patterns, start = ptr32(sheet_), ptr8(patterns_), row * int(stride)
    bits, unknown = ptr8(bits_), ptr8(unknown_)
    covariance = sheet[_CUE_VARIANCE] = sheet[_VARIANCE] = 0
    for level in range(int(depth)):
        seen = ink = theirs = both = 0
        unit = level
        while unit < int(units):
            shift = 7 - (unit & 7)
            if not unknown[unit >> 3] >> shift & 1:
                one = bits[unit >> 3] >> shift & 1
                other = patterns[start + (unit >> 3)] >> shift & 1
                seen += 1
                ink += one
                theirs += other
                both += one & other
            unit += int(depth)
        covariance += seen * both - ink * theirs
        sheet[_CUE_VARIANCE] += ink * (seen - ink)
        sheet[_VARIANCE] += theirs * (seen - theirs)
    return covariance
