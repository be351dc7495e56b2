"""Learning and forgetting, in the buffers that the memory took at start.

The file of lessons is changed first, whole or not at all, and then the patterns in the heap.
"""

from array import array

import micropython
from micropython import const

from . import heap
from .common.label_radius import spread
from .common.model_data import REPEATS_SHIFT, ModelData, pattern
from .network.cues import to_bits
from .network.state import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .common.viper_types import object, ptr8, ptr16
    from .network.cues import Cue

    Memory = Any  # picohop_board.memory.Memory, which imports this module

_COPY = const(2)  # model_data.COPY


def learn(memory: "Memory", label: str, cue: "Cue") -> bool:
    heap.load("common.labels").check(label)
    memory.check(cue)
    if isinstance(cue, array) and not all(cue):
        raise ValueError("a pattern to learn cannot have unknown pixels: make each # or .")
    bits = bytes(to_bits(cue, memory.units))
    stored = as_stored(memory, bits)
    holder = _holder(memory, stored)
    if holder == label:
        return False
    if holder:
        raise ValueError("that picture is stored as %s: forget that label first" % holder)
    if not memory.room and (
        memory.model.count == memory.capacity or label not in memory.model.names
    ):
        fix = "reset the board to make more room" if memory.more else "forget a label first"
        raise ValueError("the memory is full, so nothing was changed: " + fix)
    model = memory.model.amended()
    heap.load("lessons").save(memory, None, (label, bits))
    append(memory, model, label, stored)
    memory.learnt, memory.amended = memory.learnt + 1, True
    memory.gather(model)
    measure_spread(memory, model.owners[-1])
    return True


def forget(memory: "Memory", label: str) -> None:
    heap.load("common.labels").check(label)
    if label not in memory.model.names:
        raise ValueError("no pattern is labelled %s: `list` shows the labels" % label)
    model = memory.model.amended()
    owner, flashed = model.names.index(label), model.count - memory.learnt
    was_flashed = _holds(model, owner, flashed)
    heap.load("lessons").save(memory, label, (label, None) if was_flashed else None)
    memory.label_room += 1 if was_flashed else _size(label)
    memory.learnt -= sum(1 for each in model.owners[flashed:] if each == owner)
    remove(memory, model, label)
    memory.amended = bool(memory.learnt) or model.count < memory.flashed.count
    memory.gather(model if memory.amended else memory.flashed)


def _size(label: str) -> int:
    """The heap that a label takes, as a number of short labels."""
    return (len(label.encode()) + 48) // 32


def _holds(model: ModelData, owner: int, count: int) -> bool:
    """Whether any of the first `count` patterns has this label."""
    return any(each == owner for each in model.owners[:count])


def _holder(memory: "Memory", bits: bytes) -> "str | None":
    """The label of the pattern that is this picture, if there is one."""
    model = memory.model
    if model.count:
        distances = _distances(memory, bits)
        for row in range(model.count):
            if not distances[row]:
                return model.names[model.owners[row]]
    return None


def _distances(memory: "Memory", bits: bytes) -> memoryview:
    """How far a picture is from each pattern. The next recall overwrites the answer."""
    loops.unpack(memory.state.taking, bits)
    memory.state.measure()
    return memory.state.distances


def as_stored(memory: "Memory", bits: bytes) -> bytes:
    """A pattern as the model would see it: straightened, if its cues are."""
    return memory.as_seen(bits) if memory.model.upright else bits


def append(memory: "Memory", model: ModelData, label: str, bits: bytes) -> None:
    if new := label not in model.names:
        model.names.append(label)
        memory.label_room -= _size(label)
    row, owner = model.count, model.names.index(label)
    model.resize(row + 1, len(model.names))
    model.patterns[row * model.stride :] = bits + bytes(model.stride - len(bits))
    model.owners[row], model.flags[row] = owner, 0
    if new:
        model.spreads[owner] = 0


def remove(memory: "Memory", model: ModelData, label: str) -> None:
    """Close up the rows that a label leaves, and the labels after it."""
    gone, stride, end = model.names.index(label), model.stride, 0
    patterns, owners, flags = model.patterns, model.owners, model.flags
    for row in range(model.count):
        if owners[row] != gone:
            if end < row:
                patterns[end * stride : (end + 1) * stride] = patterns[row * stride :][:stride]
            owners[end], flags[end] = owners[row] - (owners[row] > gone), flags[row]
            end += 1
    for owner in range(gone + 1, len(model.names)):
        model.spreads[owner - 1] = model.spreads[owner]
    del model.names[gone : gone + 1]  # a slice, so that the list keeps its room
    model.resize(end, len(model.names))


def measure_spread(memory: "Memory", owner: int) -> None:
    model = memory.model
    owners, flags = model.owners, model.flags
    if model.rule == "prototypes" and _holds(model, owner, model.count - memory.learnt):
        return  # the trainer measured it on examples that the board does not have
    rows: Any = memory.state.rows
    rows = rows[: _examples(model.count, owner, owners, flags, rows)]

    def gap(row: int) -> int:
        distances = _distances(memory, pattern(model, row))
        return min(distances[other] for other in rows if other != row)

    model.spreads[owner] = spread(rows, lambda row: flags[row] >> REPEATS_SHIFT, gap)


@micropython.viper
def _examples(count: int, owner: int, owners_: object, flags_: object, rows_: object) -> int:
    """List the rows of a label's examples, and return how many there are."""
    owners, flags, rows = ptr16(owners_), ptr8(flags_), ptr16(rows_)
    end = 0
    for row in range(count):
        if owners[row] == owner and not flags[row] & _COPY:
            rows[end] = row
            end += 1
    return end
