"""The dense associative memory: the stored patterns vote on each unit, in place of weights.

It is the recall of `hopfield.py` with a steeper energy, so steep that only the patterns within two
pixels of the nearest have a vote.
"""

import micropython
from micropython import const

from .. import heap
from .state import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr16, ptr32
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
        self.bound = (self.parts, model.patterns, state, model.stride, state.spare, _load)

    def reload(self) -> None:
        _load(self.parts)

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


def _sweep(bound: tuple, visits: object, count: int, mode: int) -> int:
    return heap.load("network.votes").sweep(bound, visits, count, mode)
