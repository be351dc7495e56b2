"""The size of a blot: ink that lies over a pattern, and hides none of it."""

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8


@micropython.viper
def span(masks: object, row: int) -> int:
    """The side of the smallest square of pixels around a blot: ink that a pattern lacks."""
    _, bits_, _, patterns_, stride, units, across_, depth = masks
    bits, patterns, across = ptr8(bits_), ptr8(patterns_), int(across_)
    left = top = int(units)
    right = bottom = 0
    for at in range(int(stride)):
        added, unit = bits[at] & (patterns[row * int(stride) + at] ^ 255), 8 * at
        while added & 255:
            if added & 128:
                bottom, x = unit // across, unit % across
                top = bottom if bottom < top else top
                left = x if x < left else left
                right = x if x > right else right
            added <<= 1
            unit += 1
    right = right // int(depth) - left // int(depth)
    return 1 + (right if right > bottom - top else bottom - top)
