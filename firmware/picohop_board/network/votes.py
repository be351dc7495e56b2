"""The dense engine's sweep. It stands apart because most cues are decided without one."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr16, ptr32

_AWAY = const(0)  # the words of an engine's status
_START = const(1)
_LEAST = const(3)  # the nearest pattern's distance
_VOTERS = const(4)  # how many patterns are listed in `voters`
_ON = const(5)  # the votes at the last unit
_OFF = const(6)

_VOTE = const(65536)  # the nearest pattern's; each pixel further divides it by 256


@micropython.viper
def sweep(bound: object, visits_: object, count: int, mode: int) -> int:
    """As `network/__init__.py` describes it."""
    parts, patterns_, state, stride_, contested_, load = bound
    status_, voters_, distances_, _, _ = parts
    status, voters, patterns = ptr32(status_), ptr16(voters_), ptr8(patterns_)
    levels, visits, distances = ptr8(state.levels), ptr16(visits_), ptr16(distances_)
    stride, contested = int(stride_), ptr8(contested_)
    first = int(_contest(bound))
    tally = 0
    for turn in range(count):
        unit = visits[turn]
        byte = unit >> 3
        bit = 128 >> (unit & 7)
        agreed = 200 if patterns[first + byte] & bit else 0
        if levels[unit] == agreed and not contested[byte] & bit and count > 1:
            continue  # nothing can change it. A trace, which visits one unit, wants the votes
        least = status[_LEAST]
        on = 0
        off = 0
        for at in range(status[_VOTERS]):
            vote = _VOTE >> 8 * (distances[voters[at]] - least)
            if patterns[voters[at] * stride + byte] & bit:
                on += vote
            else:
                off += vote
        status[_ON] = on
        status[_OFF] = off
        old = levels[unit]
        new = old
        if old == 100:
            new = 0
            if on > off or (on == off and old >= mode & 0xFF):
                new = 200
        elif least == 0:
            continue
        elif old == 0 and on >= off + 15 >> 4:
            new = 200
        elif old == 200 and off >= on + 15 >> 4:
            new = 0
        if new == old:
            continue
        levels[unit] = new
        tally |= 1
        nearer = 0  # filling in an unknown unit brings no pattern nearer, but a flip does
        if old != 100:
            tally += 2
            nearer = 1
        if mode >> 8 == 0 and not _follow(bound, unit, new, nearer):
            state.pack()
            state.measure()
            load(parts)
            first = int(_contest(bound))
    if count > 1 and not status[_LEAST]:
        for voter in range(status[_VOTERS]):
            if not distances[voters[voter]]:
                status[_AWAY], status[_START] = 0, voters[voter]
    return tally


@micropython.viper
def _contest(bound: object) -> int:
    """Mark the units on which the voters disagree. Return the byte at which the first starts."""
    parts, patterns_, _, stride, contested_, _ = bound
    status, voters = ptr32(parts[0]), ptr16(parts[1])
    patterns, contested = ptr32(patterns_), ptr32(contested_)
    words = int(stride) >> 2
    first = voters[0] * words
    for word in range(words):
        differs = 0
        for voter in range(1, status[_VOTERS]):
            differs |= patterns[voters[voter] * words + word] ^ patterns[first + word]
        contested[word] = differs
    return first << 2


@micropython.viper
def _follow(bound: object, unit: int, level: int, nearer: int) -> bool:
    """Update the voters' distances. False if the nearest was outvoted, and all need measuring."""
    parts, patterns_, _, stride, _, _ = bound
    status_, voters_, distances_, _, _ = parts
    status, voters, patterns = ptr32(status_), ptr16(voters_), ptr8(patterns_)
    distances, least = ptr16(distances_), status[_LEAST] - nearer
    led = False
    end = 0
    for voter in range(status[_VOTERS]):
        pattern = voters[voter]
        distance = distances[pattern] + 1
        if 200 * (patterns[pattern * int(stride) + (unit >> 3)] >> 7 - (unit & 7) & 1) == level:
            distance -= 1 + nearer
        if distance == least:
            led = True
        if distance <= least + 2:
            voters[end] = pattern
            distances[pattern] = distance
            end += 1
    status[_LEAST] = least
    status[_VOTERS] = end
    return led
