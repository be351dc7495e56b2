"""`recall`."""

from array import array
from time import ticks_diff, ticks_us

from ... import heap
from .. import drawing, replies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...common.model_data import ModelData
    from ...network.cues import Cue
    from ...network.orders import Watcher
    from ..protocol import Reply, Session
    from ..words import Words


def recall(session: "Session", words: "Words", watch: "Watcher | None" = None) -> "Reply":
    """Recall the cue in `words`, with the options after it, or else the wired input's frame."""
    options: dict[str, Any] = {}
    while True:
        rest, last = words.split(True)
        if last.count(b"="):
            name, _, value = last.text().partition("=")
            options[name] = heap.load("shell.commands.arguments").setting(name, value)
        elif last.head(0, 6) in (b"clamp", b"echo"):
            options[last.text()] = True
        else:
            break
        words = rest
    network: Any = session.scratch if "model" in options else session.need_memory()
    if not network:
        raise ValueError("no model has been uploaded")
    levels = session.levels if network is session.memory else array("b", bytes(network.units))
    cue = read_cue(words, network.model, levels) if words else wired_frame(session)
    get, radius = options.get, network.radius
    network.radius = get("radius", radius)
    try:
        order, seed, clamp, tie = get("order"), get("seed"), "clamp" in options, get("tie")
        start = ticks_us()
        result = network.recall(cue, order, seed, clamp, tie, watch)
        us = ticks_diff(ticks_us(), start)
    finally:
        network.radius = radius
    if session.live and network is session.memory:
        session.live.show(cue, result)
    fields, lines = replies.describe(cue, result, us, network.model)
    if "echo" in options:
        fields["cue"] = drawing.quoted(cue, network.model)
    return fields, lines


def read_cue(words: "Words", model: "ModelData", levels: array) -> "Cue":
    return heap.load("shell.cue_text").parse(words, model, levels)


def wired_frame(session: "Session") -> "Cue":
    if not session.live:
        raise ValueError("no input is wired, so give a grid, with / between its rows: .#./###/.#.")
    return session.live.cue()
