"""Opening the model and the wiring, and saying which is at fault if one cannot be used."""

import json
from array import array

from .. import __version__, heap
from ..files import exists
from ..memory import Memory
from .commands import COMMANDS
from .console import Console
from .protocol import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHORTEST_LINE = 1184  # a piece of an upload
_QUICK = 10_000  # bytes: for that module, and some to spare
_QUICK_GRID = 1050  # bytes: with the longest labels, its reply then fills the console's buffer
_OCCASIONAL = "shell.cue_text shell.cue_numbers shell.commands." + " shell.commands.".join(
    ("info", "settings", "learn", "inspect", "trace", "upload", "anneal")
)


def start(model: str, wiring: str, listener: "Any" = None) -> Session:
    problem = None
    try:
        session = _open(Memory(model, wiring, bool(listener), _OCCASIONAL))
    except OSError:
        problem = "there is no %s on the board: run `picohop flash MODEL`" % model
    except ValueError as error:
        problem = "%s, then run `picohop flash MODEL`" % error
    except MemoryError:
        problem = model + " is too big for this board: flash a smaller model"
    if problem:
        session = Session(Console(_SHORTEST_LINE), COMMANDS)
    elif exists(wiring):
        problem = _connect(session, wiring, listener)
    elif listener:
        problem = "nothing is wired, so the listener hears nothing: flash with --wiring FILE"
    if problem:
        _raise_active_low_pins(wiring)
    if memory := session.memory:
        if memory.units + 3 * memory.height <= _QUICK_GRID and heap.has_room(_QUICK):
            with heap.Packed():
                from . import quick

                session.quick = quick.answer, quick.prepare(session)
        memory.tidy()
    session.problem = problem
    lines = ["This is picohop %s. Type help." % __version__]
    session.report("started", {}, lines + ["Note: " + problem] if problem else lines)
    return session


def _raise_active_low_pins(wiring: str) -> None:
    """A pin that is not driven is pulled low, so these need driving even with no station."""
    try:
        with open(wiring) as file:
            for output in json.load(file).get("output", ()):
                if output.get("active") == "low":
                    from machine import Pin

                    Pin(output["pin"], Pin.OUT, value=1)
    except Exception:  # the wiring is missing or damaged too
        pass


def _open(memory: Memory) -> Session:
    session = Session(Console(memory.line), COMMANDS)
    zeros = memoryview(session.console.line)[: memory.units]
    session.memory, session.levels = memory, array("b", zeros)
    memory.resume()
    return session


def _connect(session: Session, wiring: str, listener: "Any") -> "str | None":
    """Start the wired input, or return why not."""
    if short := session.need_memory().wiring_short:
        return (
            "the parts in %s need %d bytes more heap than the model leaves: flash a smaller "
            "model, or fewer parts" % (wiring, short)
        )
    try:
        with heap.Packed():
            from . import reports

            session.live = reports.start(session, wiring, listener)
    except (ValueError, OSError, MemoryError) as error:
        if "MemoryError" in repr(error):  # the station gives every failure as a ValueError
            return "the model leaves no heap for the wired input: flash a smaller one"
        return "%s cannot be used (%s): flash it again" % (wiring, error)
    return None
