"""Which boards have the heap for a model, by the same plan that the board itself follows."""

from typing import TYPE_CHECKING, Any

from picohop_board.common import heap_plan
from picohop_board.common.model_data import WHOLE, ModelData

if TYPE_CHECKING:
    from picohop.model import Model

FREE_HEAP = {"Pico": 226_000, "Pico W": 198_500, "Pico 2": 480_000}
"""Bytes free before anything is imported, under the tightest stock MicroPython for each board.

The first two are measured on the emulated chip. The last is an estimate. `flash` asks the board.
"""
_ROOMIEST_PICO = 239_000
LEAN_SAVING = 7_850
"""What lean firmware frees. It is only for version 1 files, which were sized for less firmware."""


def plan(
    model: "Model", free: int, wiring: dict[str, Any] | None = None, learnt: int = 0,
    source: bool = False, rule: str | None = None,
) -> heap_plan.Plan:  # fmt: skip
    """How a board with `free` bytes would run `model`, with this wiring and so many lessons.

    `source` says that the firmware is not precompiled. `rule` asks about another rule than its own.
    """
    sizes = ModelData(rule or model.rule, model.width, model.height, model.coding.levels)
    sizes.count, sizes.auto, sizes.ancestor = len(model.labels), model.auto, model.ancestor
    text_size = len("\n".join(model.names).encode())
    wired = heap_plan.wiring_cost(wiring, sizes, source) if wiring else 0
    matrix = sizes.traits.matrix
    if sizes.traits.hebbian:  # its file has a matrix only if some board would hold it
        roomiest = heap_plan.plan(_ROOMIEST_PICO, sizes, True, len(model.names), text_size)
        matrix = roomiest.layout == WHOLE
    return heap_plan.plan(free, sizes, matrix, len(model.names), text_size, learnt, wired, source)


def heap_needed(model: "Model", **setting: Any) -> int:
    """The least free heap that runs `model`, firmware included. `setting` is as for `plan`."""
    lean = model.ancestor and not setting.get("source")
    return int(plan(model, 0, **setting).needed) - (LEAN_SAVING if lean else 0)


def needs_lean(model: "Model", free: int, **setting: Any) -> bool:
    """Whether `model` fits only beside lean firmware."""
    return heap_needed(model, **setting) <= free < plan(model, 0, **setting).needed


def fits(model: "Model", board: str = "Pico", **setting: Any) -> bool:
    """Whether `model` runs on a stock `board`."""
    return heap_needed(model, **setting) <= FREE_HEAP[board]


def holds_matrix(model: "Model") -> bool:
    """Whether any Pico would use Hebb's matrix, rather than sum its fields from the patterns."""
    return bool(plan(model, _ROOMIEST_PICO).layout == WHOLE)
