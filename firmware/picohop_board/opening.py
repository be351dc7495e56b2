"""Reading a model into the heap that there is, by the plan that the host follows too."""

import gc
import json
import os
import sys

from . import heap
from .common import heap_plan, model_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Memory = Any  # picohop_board.memory.Memory, which imports this module

_OCCASIONAL = (
    "learning lessons network.reach network.views network.bands "
    "network.moves network.blots network.orders network.votes "
)


def open_model(memory: "Memory", path: str, wiring: str, listening: bool, rehearsed: bool) -> str:
    """Give `memory` its model and its room, and return "".

    But if heap will be short and nothing has been `rehearsed`, name the modules that should be.
    """
    try:
        with open(path, "rb") as file:
            reader = model_file.Reader(file)
            plan, model = _plan(memory, path, reader, wiring, listening), reader.model
            if not (plan.roomy or rehearsed):
                hebb = model.traits.hebbian and not model.auto  # the engine for what it may learn
                return ("network.hebb " if hebb else "network.dense ") + _OCCASIONAL
            if rehearsed:
                heap.low_hole = None  # the model's smaller buffers need it more
            memory.flashed = reader.read(plan.capacity, plan.labels, plan.layout)
    except ValueError as error:
        raise ValueError("%s: %s" % (path, error))
    memory.capacity, memory.line, memory.more = plan.capacity, plan.line, plan.more
    memory.label_room, memory.homes = plan.labels - reader.names, plan.homes
    heap.working = plan.working
    return ""


def _plan(memory: "Memory", path: str, reader: "Any", wiring: str, listening: bool) -> "Any":
    """The model comes first, then the wiring."""
    source, scale = __file__.endswith(".py"), 2 if sys.maxsize >> 31 else 1
    gc.collect()
    free = memory.free = memory.free or gc.mem_free() + heap_plan.LOADED[source] + heap.LOW_HOLE
    sizes = reader.model, reader.matrix, reader.names, reader.text_size
    folder, slash, name = ((path[:-4] if path.endswith(".hop") else path) + ".learnt").rpartition(
        "/"
    )
    names = [each for each in (os.listdir(folder) if folder else os.listdir()) if name in each]
    memory.path, memory.in_use, memory.other_files = folder + slash + name, False, []
    learnt = heap.load("lessons").choose_file(memory, reader.model, names) if names else 0

    def plan(learnt: int, wired: int) -> "Any":
        return heap_plan.plan(free, *(sizes + (learnt, wired, source, scale)))

    if (short := plan(0, 0).needed - free) > 0:
        raise ValueError("it is %d bytes too big for this board's heap: make it smaller" % short)
    try:
        with open(wiring) as file:
            parts = json.load(file)
        parts["output"] = parts.get("output", []) + [{"kind": "function"}] * listening
        wired = heap_plan.wiring_cost(parts, reader.model, source)
        del parts
    except Exception:  # whoever opens the wiring will say what is wrong with it
        wired = 0
    memory.wiring_short = max(0, plan(0, wired).needed - free)
    heap.unload()
    return plan(learnt, 0 if memory.wiring_short else wired)
