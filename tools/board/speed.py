"""The board's half of the benchmark: time recall, and its yardsticks, on the cues in cues.bin."""

import gc
from array import array
from time import ticks_diff, ticks_us

import micropython
from uctypes import ARRAY, INT8, addressof, struct

from picohop_board.memory import Memory
from picohop_board.network.cues import to_bits
from picohop_board.network.matrix import arrange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from picohop_board.common.viper_types import object, ptr8

memory = Memory.load("model.hop")
model, units = memory.model, memory.units


def _cues(count: int) -> "Iterator[array]":
    with open("cues.bin", "rb") as file:
        for _ in range(count):
            yield array("b", file.read(units))


def _timed(function: "Callable[..., Any]", one: object, other: object) -> "tuple[int, Any]":
    start = ticks_us()
    answer = function(one, other)
    return ticks_diff(ticks_us(), start), answer


def ours(count: int, order: "str | None" = None, plain: bool = True) -> float:
    """Mean microseconds for `Memory.recall`. `plain` cues go in as bits, not levels."""
    total = 0
    gc.collect()
    for levels in _cues(count):
        cue = bytes(to_bits(levels, units)) if plain else levels
        total += _timed(memory.recall, cue, order)[0]
    return total / count


def afresh(count: int) -> float:
    """The same for plain cues, with the heap collected before each."""
    total = 0
    for levels in _cues(count):
        cue = bytes(to_bits(levels, units))
        gc.collect()
        total += _timed(memory.recall, cue, None)[0]
    return total / count


def in_c(name: str, count: int, order: "str | None" = None) -> float:
    """Mean microseconds for a function of baselines.c, which must agree with the firmware."""
    with open(name + ".bin", "rb") as file:
        code = bytearray(file.read())
    total = 0
    for cue in _cues(count):
        state = array("b", [level // 100 for level in cue] if name == "textbook" else cue)
        terms = zip(model.gains, cue, model.thresholds)
        bias = array("i", [g * c - 100 * t for g, c, t in terms] or bytes(4 * units))
        visits = array("H", range(units) if order else model.order)
        bits = to_bits(cue, units) + bytes(3)
        job = array("I", [
            units, addressof(model.weights), addressof(state), addressof(bias), addressof(visits),
            bool(order), addressof(model.patterns), len(model.owners), addressof(bits),
        ])  # fmt: skip
        if name == "general":  # C has the matrix as its file does, in pixel order
            arrange(model.weights, model.columns, bytearray(units))
        us, answer = _timed(_call, job, addressof(code) | 1)
        if name == "general":
            arrange(model.weights, model.order, bytearray(units))
        total += us
        result = memory.recall(cue, order)
        if name != "nearest":
            assert (answer, to_bits(state, units)) == (result.sweeps, result.state)
    return total / count


def in_python(viper: bool, count: int) -> float:
    """Mean microseconds for the textbook loop in plain MicroPython, or in viper."""
    weights: object = model.weights
    if not viper:  # the same bytes, signed, as there is no room for a copy
        weights = struct(addressof(weights), {"signed": (ARRAY, INT8 | len(weights))}).signed
    loop = _textbook_viper if viper else _textbook
    states = (array("b", [level // 100 for level in cue]) for cue in _cues(count))
    return sum(_timed(loop, weights, state)[0] for state in states) / count


def heap_growth(recalls: int) -> int:
    """Bytes more in use after this many recalls."""
    cue = bytes(to_bits(next(_cues(1)), units))

    def used_after(count: int) -> int:
        for _ in range(count):
            memory.recall(cue)
        gc.collect()
        return gc.mem_alloc()

    before = used_after(100)
    return used_after(recalls) - before


def recall_allocates() -> bool:
    """Whether a recall asks for any heap but its result's."""
    cue = bytes(to_bits(next(_cues(1)), units))
    micropython.heap_lock()
    try:
        memory.recall(cue, None, None, False, None, None, _keep_nothing)
    except MemoryError:
        return True
    finally:
        micropython.heap_unlock()
    return False


@micropython.viper
def _keep_nothing(a, b, c, d, e, f, g, h, i, j, k, m, n):  # noqa: ANN001
    pass


@micropython.asm_thumb
def _call(r0, r1):  # noqa: ANN001
    data(2, 0x4788)  # type: ignore[name-defined]  # noqa: F821  (blx r1)


def _textbook(weights: array, state: array) -> None:
    changed, size = True, len(state)
    while changed:
        changed = False
        for i in range(size):
            field, row = 0, i * size
            for j in range(size):
                field += weights[row + j] * state[j]
            if field * state[i] < 0:
                state[i], changed = -state[i], True


@micropython.viper
def _textbook_viper(weights_: object, state_: object):
    weights, state, size = ptr8(weights_), ptr8(state_), int(len(state_))
    changed = True
    while changed:
        changed = False
        for i in range(size):
            field, row = 0, i * size
            for j in range(size):
                field += ((weights[row + j] ^ 128) - 128) * ((state[j] ^ 128) - 128)
            if field * ((state[i] ^ 128) - 128) < 0:
                state[i] = 256 - state[i]
                changed = True
