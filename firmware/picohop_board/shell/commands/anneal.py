"""Annealing an uploaded network, by the matrix engine's sweep with noise in its home fields.

The network puts items in places, with a unit for each pair, place by place. The board knows
nothing of tours or schedules: the upload says which placings are valid and what they cost.
`picohop.problems.on_board` writes it. Nothing is kept between requests but the upload itself.
"""

import gc
import struct
from array import array

import micropython
from micropython import const

from ...common import limits
from ...network.matrix import inner_loops
from ...network.state import zeros
from .arguments import number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...common.viper_types import object, ptr8, ptr32
    from ..protocol import Reply, Session
    from ..words import Words

_AWAY = const(0)  # the difference list's layout: see network/matrix.py
_ENTRIES = const(4)
_TIES_OFF = const(201)
_INVALID = const(0x3FFFFFFF)  # as a cost
_HEAD = const(8)


def search(session: "Session", request: "Words") -> "Reply":
    """`search FIRST COUNT SEED` makes COUNT more sweeps of a run, which starts anew at FIRST = 0.

    The reply has the next seed, and the cheapest valid placing that any of those sweeps ended on.
    `search` alone gives the free heap, with this module loaded.
    """
    words = request.text().split()
    if len(words) != 3:
        gc.collect()
        return {"free": gc.mem_free()}, ["Start one from your computer: `picohop solve -p PORT`."]
    items, places, units, parts = _split(session.upload)
    biases, steps, ends, noise, heats, capacities, rules, levels, weights = parts
    first = number(words[0], "the first sweep", len(heats))
    count = number(words[1], "the number of sweeps", len(heats) - first)
    seed = number(words[2], "the seed", limits.MAX_SEED)

    # Home is all-off, so the list holds the units that are on.
    diffs, home, fields = zeros("i", _ENTRIES + 2 * units + 4), zeros("i", units), zeros("i", units)
    visits = array("H", range(units))
    whole = len(weights) == units * units
    size = units if whole else 1
    _resume(diffs, levels, units, size, first > 0)
    (inner, bind), tables = inner_loops(not whole), []  # type: ignore[var-annotated]
    bound = bind(tables, diffs, size, weights, visits, fields, levels, home, visits)
    where, loads = bytearray(items), bytearray(places)
    shaking, judging = (home, biases, noise), (levels, where, loads, capacities)
    pricing = (where, rules, steps, ends)
    sweep, least, best = inner.sweep, _INVALID, None
    for heat in heats[first : first + count]:
        seed = _shake(shaking, units, heat, seed)
        if sweep(bound, visits, units, _TIES_OFF) and _place(judging, items, places):
            cost = _cost(pricing, items, places)
            if cost < least:
                least, best = cost, tuple(where)
                if not cost:
                    break  # nothing can be cheaper
    line = "Found nothing valid." if best is None else "Found %s, at cost %d." % (list(best), least)
    return {"seed": seed, "places": best, "cost": None if best is None else least}, [line]


def _split(upload: bytearray) -> "tuple[int, int, int, list[memoryview]]":
    """The upload's sizes and arrays. Viper checks no bounds, so the sizes must add up exactly.

    No array holds an index, so whatever is in them is safe.
    """
    if len(upload) >= _HEAD:
        items, places, units, sweeps = struct.unpack_from("<4H", upload)
        pairs = items * items
        sizes = (4 * units, 4 * pairs, 4 * items, 256, sweeps, places, pairs, units)
        grid = 0 < items * places <= units and max(items, places) < 256
        weights = len(upload) - _HEAD - sum(sizes)
        if grid and weights in (units * units, units * (units + 1) // 2):
            parts, start = [], _HEAD
            for size in sizes + (weights,):
                parts.append(memoryview(upload)[start : start + size])
                start += size
            return items, places, units, parts
    raise ValueError(
        "the board holds no problem, and may have restarted: run `picohop solve` again"
    )


@micropython.viper
def _resume(diffs_: object, levels_: object, units: int, size: int, keep: bool):
    """List the units that the last request left on, or else turn them all off."""
    diffs, levels = ptr32(diffs_), ptr8(levels_)
    end = _ENTRIES
    while units:
        units -= 1
        if keep and levels[units] == 200:
            diffs[end] = units * size
            diffs[end + 1] = 200
            end += 2
        else:
            levels[units] = 0
    diffs[_AWAY] = end - _ENTRIES >> 1


@micropython.viper
def _shake(parts: object, units: int, heat: int, seed: int) -> int:
    """Give each unit, last first, its bias and fresh noise. Return the next seed."""
    home_, biases_, noise_ = parts
    home, biases, noise = ptr32(home_), ptr32(biases_), ptr8(noise_)
    unit = units
    while unit:
        unit -= 1
        seed = seed * 1664525 + 1013904223 & 0x3FFFFFFF
        home[unit] = biases[unit] + heat * (noise[seed >> 22] - 128)
    return seed


@micropython.viper
def _place(parts: object, items: int, places: int) -> bool:
    """Fill `where`. False unless each item has one place, and no place is over its capacity."""
    levels_, where_, loads_, capacities_ = parts
    levels, where = ptr8(levels_), ptr8(where_)
    loads, capacities = ptr8(loads_), ptr8(capacities_)
    for place in range(places):
        loads[place] = 0
    for item in range(items):
        found = 0
        place = places
        while place:
            place -= 1
            if levels[place * items + item]:
                found += 1
                where[item] = place
        place = where[item]
        if found != 1 or loads[place] == capacities[place]:
            return False
        loads[place] += 1
    return True


@micropython.viper
def _cost(parts: object, items: int, places: int) -> int:
    """What the placing in `where` costs, or _INVALID if it breaks a rule."""
    where_, rules_, steps_, ends_ = parts
    where, rules = ptr8(where_), ptr8(rules_)
    steps, ends = ptr32(steps_), ptr32(ends_)
    cost = pair = 0
    for item in range(items):
        place = where[item]
        if place == 0 or place == places - 1:
            cost += ends[item]
        for other in range(items):
            gap = where[other] - place
            if gap == 1:
                cost += steps[pair]
            elif (gap == 0 and rules[pair] > 0) or (gap < 0 and rules[pair] > 1):
                return _INVALID
            pair += 1
    return cost
