"""Reading a model and its lessons into the heap, by the plan that the host shares."""

import gc
import json
import os
import sys

from . import heap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Memory = Any  # picohop_board.memory.Memory, which imports this module

_OCCASIONAL = (
    "learning lessons network.reach network.views network.bands network.moves network.blots "
    "network.orders network.votes "
)


def open_model(memory: "Memory", path: str, wiring: str, listening: bool, rehearsed: bool) -> str:
    """Give `memory` its model and its room, and return "".

    But if heap will be short and nothing has been `rehearsed`, name the modules that should be.
    """
    try:
        with open(path, "rb") as file:
            reader = heap.load("common.model_file").Reader(file)
            plan = _plan(memory, path, reader, wiring, listening)
            if not (plan.roomy or rehearsed):
                return _OCCASIONAL
            if rehearsed:
                heap.low_hole = None  # the model's smaller buffers need it more
            memory.flashed = reader.read(plan.capacity, plan.labels, plan.layout)
    except ValueError as error:
        raise ValueError("%s: %s" % (path, error))
    memory.capacity, memory.line, memory.more = plan.capacity, plan.line, plan.more
    memory.label_room, memory.homes = plan.labels - reader.names, plan.homes
    memory.roomy, heap.working = plan.roomy, plan.working
    return ""


def _plan(memory: "Memory", path: str, reader: "Any", wiring: str, listening: bool) -> "Any":
    """The model comes first, then the wiring."""
    source, scale = __file__.endswith(".py"), 2 if sys.maxsize >> 31 else 1
    heap_plan = heap.load("common.heap_plan")
    gc.collect()
    taken = heap_plan.LOADED[source] + heap.LOW_HOLE * bool(heap.low_hole)
    free = memory.free = memory.free or gc.mem_free() + taken
    sizes = reader.model, reader.matrix, reader.names, reader.text_size
    stem = path[:-4] if path.endswith(".hop") else path
    folder, slash, name = (stem + ".learnt").rpartition("/")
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
    gc.collect()
    return plan(learnt, 0 if memory.wiring_short else wired)


def resume(memory: "Memory") -> None:
    """Bring a model that has just been loaded up to date with its lessons."""
    flashed, learning = memory.flashed, heap.load("learning")
    if flashed.version == 1:  # its spreads were worked out in another way
        for owner in range(len(flashed.names)):
            learning.measure_spread(memory, owner)
    learnt, gone = 0, bytearray(len(flashed.names))
    for label, bits in memory.lessons():
        if bits:
            learnt += 1
        elif label in flashed.names:
            gone[flashed.names.index(label)] = 1
    forgotten, fits = sum(gone), learnt <= memory.room
    if not fits and learnt <= memory.room + sum(gone[owner] for owner in flashed.owners):
        names = {label for label, bits in memory.lessons() if bits}
        kept = sum(1 for at, name in enumerate(flashed.names) if name in names and not gone[at])
        fits = len(names) - kept <= memory.label_room + forgotten
        del names
    if not fits:
        memory.warning = "%s is kept but not used: the heap has room for %d of its %d patterns" % (
            memory.path, memory.room, learnt,
        )  # fmt: skip
        memory.other_files.append(memory.path)
        memory.path, memory.in_use = memory.path.rpartition(".learnt")[0] + ".learnt", False
    elif learnt or forgotten:
        model = memory.model.amended()
        for owner in range(len(gone) - 1, -1, -1):
            if gone[owner]:
                learning.remove(memory, model, flashed.names[owner])
        memory.label_room += forgotten
        first_new = model.count
        with heap.Packed():
            for label, bits in memory.lessons():
                if bits:
                    learning.append(memory, model, label, learning.as_stored(memory, bits))
        memory.learnt, memory.amended = learnt, True
        memory.gather(model)
        grown = bytearray(len(model.names))
        for owner in model.owners[first_new:]:
            if not grown[owner]:
                grown[owner] = 1
                learning.measure_spread(memory, owner)
