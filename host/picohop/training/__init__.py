"""From pictures and their labels to a `Model`."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from picohop.errors import PicohopError
from picohop.model import Model, check_size
from picohop.patterns import duplicates
from picohop.patterns.coding import Coding
from picohop.patterns.pattern_set import Patterns
from picohop.patterns.shapes import Shape, format_shape, row_shape
from picohop.patterns.source import label_text
from picohop.training import choose, prototypes, room, stability
from picohop.training.examples import Examples
from picohop.training.merging import retrain
from picohop.training.prototypes.fitting import Progress
from picohop.training.real_cues import Marks
from picohop.training.rules import learn
from picohop_board.common.limits import MAX_PATTERNS
from picohop_board.common.rules import RULES, TRAITS

__all__ = ["Training", "empty_model", "most_examples", "retrain", "run", "train"]

_MOST_EXAMPLES = 100_000
# Unless a board is too small for them, fewer different examples than this are simply kept.
_MANY, _MANY_EACH = 200, 20


@dataclass(frozen=True)
class Training:
    """A model, and what happened on the way to it."""

    model: Model
    examples: Examples
    """What it was made from."""
    attempts: list[choose.Attempt] = field(default_factory=list)
    """The rules that `auto` tried on the patterns. Empty when a rule was named."""
    held_out: list[Marks] = field(default_factory=list)
    """How `prototypes`, and `dense` if it could, did on examples that they were not taught."""

    @property
    def repeats(self) -> int:
        """How many examples were exact repeats, which only a named `hebb` stores again."""
        return len(self.examples.bits) - _different(self.examples)


def most_examples(rule: str) -> int:
    """How many examples a rule takes."""
    return _MOST_EXAMPLES if rule in ("auto", "prototypes") else MAX_PATTERNS


def train(
    patterns: Patterns | ArrayLike,
    rule: str = "auto",
    *,
    labels: Iterable[object] | None = None,
    tie: str = "keep",
    shape: Shape | None = None,
    levels: int | None = None,
    shift: int | None = None,
    radius: int | None = None,
    board: str | None = None,
    progress: Progress = lambda share: None,
) -> Model:
    """Store `patterns`: from `read_patterns`, or a P x N or P x H x W array.

    `shape` is (height, width), for flat patterns. `levels` codes each grey pixel as that many
    units: by default 1, unless held-out examples choose more. `shift` is how many pixels each way
    a cue may be moved back. `radius` replaces the verdict's own tests with a largest distance.
    `board` lets the model fill a "pico" or "pico-2", where by default it fits every Pico. Dropped
    frames, and patterns that a named rule cannot keep stable, are logged as warnings. While
    prototypes are learnt, `progress` is told the share of the work that is done.
    """
    done = run(
        patterns, rule, labels=labels, tie=tie, shape=shape, levels=levels, shift=shift,
        radius=radius, board=board, progress=progress,
    )  # fmt: skip
    model, log = done.model, logging.getLogger("picohop")
    for sentence in done.examples.dropped:
        log.warning("%s", sentence)
    if rule != "auto" and len(rows := stability.unstable(model)):
        names = ", ".join(dict.fromkeys(model.labels[row] for row in rows))
        log.warning("not stable under %s: %s", model.rule, names)
    return model


def run(
    patterns: Patterns | ArrayLike,
    rule: str = "auto",
    *,
    labels: Iterable[object] | None = None,
    shape: Shape | None = None,
    levels: int | None = None,
    board: str | None = None,
    progress: Progress = lambda share: None,
    **settings: Any,
) -> Training:
    """`train`, with an account of what was done. `settings` are `tie`, `shift` and `radius`."""
    if rule not in ("auto", *RULES):
        raise PicohopError(f"rule must be one of auto, {', '.join(RULES)}, not {rule!r}")
    boards = room.boards(board)
    if labels is None and isinstance(patterns, Patterns) and patterns.labelled:
        labels = patterns.labels
    given = _examples(patterns, rule, labels, shape, 1 if levels is None else levels)
    empty = Model(
        given.shape, rule if rule != "auto" and not TRAITS[rule].matrix else "dense",
        given.bits[:0], (), coding=given.coding, auto=rule == "auto", **settings,
    )  # fmt: skip
    examples, held_out = given.tidied(), []
    if rule in ("auto", "prototypes") and labels is not None:
        board, keepable = _smallest_board(examples, empty, boards)
        many = _different(examples) >= max(_MANY, _MANY_EACH * len(set(examples.names)))
        if not keepable or many or (rule == "prototypes" and prototypes.can_hold_out(examples)):
            learner = prototypes.Learner(given, empty, board, levels is None, progress)
            rival = learner.mark_dense() if keepable and rule == "auto" else None
            held_out = [marks for marks in (learner.marks, rival) if marks]
            if not rival or learner.beats(rival):
                return Training(learner.finish(), learner.examples, held_out=held_out)

    model = examples.store(empty)
    if labels is None:  # an unlabelled repeat is no second example of anything
        model = replace(model, repeats={})
    if rule == "auto":
        model, attempts = choose.choose(model, boards)
        return Training(model, examples, attempts, held_out)
    if rule != model.rule:
        model = replace(model, rule=rule, network=learn(rule, model.patterns))
    return Training(model, examples)


def _examples(
    patterns: Patterns | ArrayLike, rule: str, labels: Iterable[object] | None,
    shape: Shape | None, levels: int,
) -> Examples:  # fmt: skip
    values, scaled = _values(patterns)
    shape = _shape(values.shape[1:], shape)
    if len(values) > _MOST_EXAMPLES:
        raise PicohopError(
            f"there are {len(values):,} examples, and the limit is {_MOST_EXAMPLES:,}: "
            "leave some out"
        )
    values = values.reshape(len(values), -1)
    coding = Coding.fit(values, scaled, levels)
    names = None if labels is None else _names(labels, len(values))
    least = len(set(names)) if names and most_examples(rule) > MAX_PATTERNS else len(values)
    check_size(least, values.shape[1] * levels, rule)
    bits = coding.store(values, scaled)
    # Unlabelled patterns are numbered, and a repeat gets the number of its first copy.
    names = names or _names(duplicates.first_copies(bits) + 1, len(bits))
    return Examples(values, scaled, shape, coding, bits, names)


def _different(examples: Examples) -> int:
    return len(set(duplicates.keys(examples.bits)))


def _smallest_board(examples: Examples, empty: Model, boards: list[str]) -> tuple[str | None, bool]:
    """The first board that some rule fits, if any, and whether every example can be kept."""
    count, names = _different(examples), list(dict.fromkeys(examples.names))
    for board in boards:
        if most := room.most_patterns(empty, names, board):
            return board, count <= most
    return None, count <= MAX_PATTERNS


def _values(patterns: Patterns | ArrayLike) -> tuple[NDArray[Any], bool]:
    scaled = isinstance(patterns, Patterns) and patterns.scaled
    try:
        values = np.asarray(patterns.values if isinstance(patterns, Patterns) else patterns)
    except ValueError:
        raise PicohopError("the patterns differ in size: make them all alike") from None
    if values.dtype.kind not in "biuf":
        raise PicohopError("patterns are arrays of numbers: read files with picohop.read_patterns")
    if not values.size:
        raise PicohopError("there is nothing to store: give at least one pattern")
    if values.ndim not in (2, 3):
        raise PicohopError(
            f"patterns are a P x N or P x H x W array, not one of shape {values.shape}"
            + ": put a single pattern in a list" * (values.ndim == 1)
        )
    return values, scaled


def _shape(found: tuple[int, ...], wanted: Shape | None) -> Shape:
    own = row_shape(found[0]) if len(found) == 1 else (found[0], found[1])
    if wanted is None:
        return own
    height, width = wanted
    flat = len(found) == 1 or 1 in found
    if own != (height, width) and not (flat and height > 0 and height * width == own[0] * own[1]):
        size = f"{own[0] * own[1]} pixels" if flat else format_shape(own)
        raise PicohopError(
            f"the patterns are {size}, not {format_shape(wanted)} (width x height): "
            "give shape=(height, width) to match"
        )
    return height, width


def _names(labels: Iterable[object], count: int) -> list[str]:
    names = [label_text(label) for label in labels]
    if len(names) != count:
        raise PicohopError(f"there are {count} patterns but {len(names)} labels: give one each")
    return names


def empty_model(
    shape: tuple[int, int], rule: str, radius: int | None, levels: int, shift: int | None = None
) -> Model:
    """A model with no patterns, for a board that is to learn them all."""
    patterns = np.zeros((0, shape[0] * shape[1] * levels), np.int8)
    coding = Coding.fit(patterns, True, levels)
    return Model(shape, rule, patterns, (), radius=radius, coding=coding, shift=shift)
