"""The dense associative memory: the stored patterns vote on each unit, in place of weights.

It is the recall of `hopfield.py` with a steeper energy, so steep that only the patterns within two
pixels of the nearest have a vote.
"""

import micropython
from micropython import const

from .state import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8, ptr16, ptr32
    from .state import State

_HOME = const(26)  # on the sheet

_AWAY = const(0)  # the words of an engine's status
_START = const(1)
_LEAST = const(3)  # the nearest pattern's distance
_VOTERS = const(4)  # how many patterns are listed in `voters`
_ON = const(5)  # the votes at the last unit
_OFF = const(6)

_VOTE = const(65536)  # the nearest pattern's; each pixel further divides it by 256


class Engine:
    slack = 2
    sharp_sweep = home_energy = None

    def __init__(self, model: "ModelData", state: "State") -> None:
        self.state, self.status = state, zeros("i", 7)
        self.load, self.sweep = _load, _sweep
        self.parts = (self.status, state.rows, state.distances, state.sheet, model.count)
        self.bound = (self.parts, model.patterns, state, model.stride, state.spare)

    def field(self, unit: int) -> int:
        return 100 * (self.status[_ON] - self.status[_OFF])

    def energy(self) -> int:
        """The distance to the nearest pattern, which stands for -sum(256 ** -distance)."""
        return self.status[_LEAST]


@micropython.viper
def _load(parts: object) -> bool:
    status_, voters_, distances_, sheet, count = parts
    status, voters, distances = ptr32(status_), ptr16(voters_), ptr16(distances_)
    status[_START] = home = ptr32(sheet)[_HOME]
    status[_LEAST] = least = distances[home]
    status[_AWAY] = 1  # assume not settled; returning True below lets the caller skip sweeping
    reach = least + 2
    end = votes = 0
    row = int(count)
    while row:
        row -= 1
        if distances[row] <= reach:
            voters[end] = row
            votes += _VOTE >> 8 * (distances[row] - least)
            end += 1
    status[_VOTERS] = end
    # A pattern with over 16 times all the other votes decides every unit, and its lead only grows.
    return votes < _VOTE + (_VOTE >> 4)


@micropython.viper
def _sweep(bound: object, visits_: object, count: int, mode: int) -> int:
    parts, patterns_, state, stride_, contested_ = bound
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
            _load(parts)
            first = int(_contest(bound))
    if count > 1 and not status[_LEAST]:
        for voter in range(status[_VOTERS]):
            if not distances[voters[voter]]:
                status[_AWAY], status[_START] = 0, voters[voter]
    return tally


@micropython.viper
def _contest(bound: object) -> int:
    """Mark the units on which the voters disagree. Return the byte at which the first starts."""
    parts, patterns_, _, stride, contested_ = bound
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
    parts, patterns_, _, stride, _ = bound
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
