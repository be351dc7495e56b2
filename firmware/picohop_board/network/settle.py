"""Sweeping until the state is at rest. An engine does the sums."""

import micropython
from micropython import const

from ..common import verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..common.model_data import ModelData
    from ..common.viper_types import object, ptr8, ptr16, ptr32

_SOFT = const(25)  # the words of the sheet
_HOME = const(26)
_ENDING = const(27)
_FLIPS = const(28)
_SWEEPS = const(29)

_AWAY = const(0)  # the words of an engine's status
_START = const(1)
_ENERGY = const(2)
_LEAST = const(3)

_KEEP = const(101)
_TIE_BARS = {"keep": _KEEP, "on": 0, "off": 201}  # at a tie, a unit this high or more turns on
_NOT_STORED = const(0xFFFF)
_FIRM = const(1)  # model_data.FIRM
_MAX_SWEEPS = const(100)  # limits.MAX_SWEEPS


def prepare(model: "ModelData", engine: "Any") -> tuple:
    """The parts for `settle`."""
    # The trainer's flags say nothing of Hebb's sums once the patterns have changed.
    flags = model.flags if model.version else None
    return (
        engine.state.sheet, engine.load, engine.parts, engine.sweep, engine.sharp_sweep,
        engine.bound, engine.status, engine.home_energy, model.order or engine.state.turns,
        model.units, flags, engine,
    )  # fmt: skip


@micropython.viper
def settle(parts: object, tie: object) -> object:
    """Sweep until a sweep changes no level. Put the ending on the sheet, and return the energy."""
    (sheet_, load, loading, sweep, sharp_sweep,
     bound, status_, home_energy, visits, units, flags, engine) = parts  # fmt: skip
    sheet, status = ptr32(sheet_), ptr32(status_)
    mode = _KEEP if tie == "keep" else int(_tie_bar(tie))
    flips = sweeps = sheet[_ENDING] = 0
    home = _NOT_STORED
    if load(loading):
        home, flips = sheet[_HOME], status[_LEAST]
        sweeps = 2 if flips or sheet[_SOFT] else 1
    else:
        if sharp_sweep and mode <= 200 and not sheet[_SOFT]:
            sweep = sharp_sweep
        while not sheet[_ENDING]:
            sweeps += 1
            home = _NOT_STORED if status[_AWAY] else status[_START]
            if home != _NOT_STORED and flags and ptr8(flags)[home] & _FIRM:
                break  # a firm pattern is stable, so this sweep would change nothing
            tally = int(sweep(bound, visits, units, mode))
            if not tally:
                break
            home, flips = _NOT_STORED, flips + (tally >> 1)
            if sweeps == _MAX_SWEEPS and not sheet[_ENDING]:
                sheet[_ENDING] = int(verdict.LIMIT)
    sheet[_FLIPS], sheet[_SWEEPS], sheet[_HOME] = flips, sweeps, home
    if home == _NOT_STORED:
        return _identify(engine)
    return home_energy() if home_energy else status_[_ENERGY]


def _tie_bar(tie: str) -> int:
    if tie not in _TIE_BARS:
        raise ValueError("the tie rule is keep, on or off")
    return _TIE_BARS[tie]


def _identify(engine: "Any") -> int:
    """Find whether the state is a pattern, or the inverse of one. Return its energy."""
    state, sheet = engine.state, engine.state.sheet
    state.pack(True)
    state.measure()
    inverse = -1
    if state.distances[sheet[_HOME]] and not sheet[_ENDING]:
        inverse = _find(state.model.count, state.units, state.distances)
        sheet[_ENDING] = verdict.SPURIOUS if inverse < 0 else verdict.INVERTED
    engine.reload()
    if inverse >= 0:
        sheet[_HOME] = inverse
    return engine.energy()


@micropython.viper
def _find(count: int, wanted: int, distances_: object) -> int:
    distances = ptr16(distances_)
    for row in range(count):
        if distances[row] == wanted:
            return row
    return -1
