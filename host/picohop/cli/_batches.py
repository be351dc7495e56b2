"""Recalling a file of cues, alike on this computer and on a board."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picohop.drawing import grid_levels, grid_rows
from picohop.errors import PicohopError
from picohop.link.client import Board, Fields
from picohop.model import Model
from picohop.network import Step
from picohop.network.mixtures import Stored
from picohop.patterns import Patterns
from picohop.patterns.coding import Coding, Levels
from picohop.patterns.noise import flip
from picohop.patterns.source import source_name

_BATCH_UNITS = 1 << 17


class Batch(NamedTuple):
    """Some cues, after any noise was added, and the results of recalling them."""

    labels: tuple[str, ...]
    levels: Levels
    results: list[Fields]  # as in JSON, but with a trace `steps` is a list of `Step`


class HostMemory:
    """A model on this computer."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.shape, self.coding, self.patterns = model.shape, model.coding, model.patterns
        self.stored = model.stored
        self.batch_size = max(1, _BATCH_UNITS // model.units)

    def answer(self, levels: Levels, trace: bool, options: dict[str, Any]) -> list[Fields]:
        results: list[Fields] = [each.fields() for each in self.model.settle(levels, **options)]
        if trace:
            for cue, fields in zip(levels, results, strict=True):
                fields["steps"] = list(self.model.trace(cue, **options))
        return results


class BoardMemory:
    """Whatever a board holds, as the board describes it."""

    batch_size = 1

    def __init__(self, board: Board) -> None:
        self.board = board
        info = board.model_info()
        self.shape: tuple[int, int] = info["height"], info["width"]
        low, high = info["span"]
        self.coding = Coding(info["levels"], (low, high) if low < high else None)

    @cached_property
    def stored(self) -> Stored:
        """A pattern for each label. They take time to fetch, and most cues do not need them."""
        labels = self.board.request("list")["labels"]
        grids = [self.board.request(f"show {label}")["grid"] for label in labels]
        units = self.shape[0] * self.shape[1] * self.coding.levels
        patterns = np.sign(grid_levels(grids)) if grids else np.empty((0, units), np.int8)
        return Stored(patterns, tuple(labels))

    @property
    def patterns(self) -> NDArray[np.int8]:
        return self.stored.patterns

    def answer(self, levels: Levels, trace: bool, options: dict[str, Any]) -> list[Fields]:
        results = [self.board.recall(cue, trace=trace, **options) for cue in levels]
        for fields in results if trace else ():
            steps = (Step(*step) for step in fields["steps"])
            fields["steps"] = [step._replace(field=step.field / 100) for step in steps]
        return results


def answer_all(
    memory: HostMemory | BoardMemory, cues: Patterns | Iterable[Patterns], *, noise: float = 0,
    seed: int = 0, trace: bool = False, mask: NDArray[np.bool_] | None = None, **options: Any,
) -> Iterator[Batch]:  # fmt: skip
    """Recall every cue, after hiding the `mask` and flipping each unit with probability `noise`.

    The damage depends on the seed alone, so a board is given the same cues as this computer.
    """
    rng = np.random.default_rng(seed)
    size = 1 if trace else memory.batch_size
    for part in [cues] if isinstance(cues, Patterns) else cues:
        for start in range(0, len(part), size):
            values = part[start : start + size]
            values = values if mask is None else np.where(mask, np.float32(np.nan), values)
            try:
                levels = memory.coding.encode(values.reshape(len(values), -1), part.scaled)
            except PicohopError as error:
                names = ", ".join(map(source_name, part.files[:3]))
                raise PicohopError(f"{names}: {error}") from None
            levels = flip(levels, noise, rng) if noise else levels
            results = memory.answer(levels, trace, options | {"seed": seed})
            yield Batch(part.labels[start : start + size], levels, results)


def json_lines(batch: Batch, shape: tuple[int, int], with_cues: bool) -> str:
    """A JSON line for each cue; `with_cues` adds the cue itself, for when noise has changed it."""
    labels, levels, results = batch
    for label, fields in zip(labels, results, strict=True):
        fields["cue_label"] = label
        if "steps" in fields:
            fields["steps"] = [step._asdict() for step in fields["steps"]]
    if with_cues:
        for fields, rows in zip(results, grid_rows(levels, shape[0]), strict=True):
            fields["cue"] = rows
    return "\n".join(map(json.dumps, results))
