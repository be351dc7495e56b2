"""A trained memory: its patterns, its network, and recall on this computer."""

import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from picohop.errors import PicohopError, counted
from picohop.files import StrPath, write_whole
from picohop.hopfield import hebb_weights
from picohop.model import packing
from picohop.network import (
    DenseEngine,
    Engine,
    HebbEngine,
    MatrixEngine,
    RecallOptions,
    Step,
    settle,
    trace,
    views,
)
from picohop.network.judge import Explained, Judge
from picohop.network.mixtures import Stored
from picohop.network.weights import Weights
from picohop.notebook import MOST_PICTURES, gallery
from picohop.patterns.coding import Coding, Levels
from picohop.patterns.pattern_set import Patterns
from picohop.results import Result, Results, Start, moved_back
from picohop_board.common import label_radius, labels, limits, model_file, verdict
from picohop_board.common.rules import RULES, TRAITS, Traits
from picohop_board.common.views import FURTHEST

_BATCH_CELLS = 1 << 16  # a batch's arrays should stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Make one with `picohop.train` or `picohop.load`."""

    shape: tuple[int, int]
    """Height and width, in pixels."""
    rule: str
    patterns: NDArray[np.int8]
    """P x N, +1 or -1."""
    labels: tuple[str, ...]
    """One for each pattern."""
    network: Weights | None = None
    """None under `hebb` and `dense`, which need only the patterns."""
    tie: str = "keep"
    radius: int | None = None
    coding: Coding = field(default_factory=Coding)
    copies: frozenset[int] = frozenset()
    """Which patterns are copies of others, and so no examples of a label's spread."""
    auto: bool = False
    """Whether `auto` chose the rule. A board keeps to Hebb as it learns only if the user did."""
    repeats: Mapping[int, int] = field(default_factory=dict)
    """How many repeats of a pattern were dropped. They still count as examples of its label."""
    shift: int | None = None
    """How far the user lets a cue be moved. With None, only a model from `auto` moves any."""
    upright: bool = False
    """Whether each cue is centred and straightened first, as the patterns were."""
    measured_spreads: Mapping[str, int] = field(default_factory=dict)
    """Under `prototypes`, the spreads, which come from examples that the model does not keep."""
    ancestor: int = 0
    """The checksum of the version 1 file that it was read from, if it was."""

    def __post_init__(self) -> None:
        check_size(
            len(self.patterns), self.shape[0] * self.shape[1] * self.coding.levels, self.rule
        )
        if self.patterns.shape != (len(self.labels), self.height * self.width * self.coding.levels):
            raise PicohopError("a model needs a label for each pattern and a unit for each pixel")
        if self.rule not in RULES:
            raise PicohopError(f"rule must be one of {', '.join(RULES)}, not {self.rule!r}")
        if bool(self.network) != self.traits.matrix:
            raise PicohopError("only a rule with a weight matrix takes a network, and it needs one")
        if self.network and not self.traits.gains and self.network.gains.any():
            raise PicohopError("only the sweep rule has gains")
        RecallOptions(tie=self.tie)
        _radius(self.radius)
        if self.shift is not None and not 0 <= self.shift <= FURTHEST:
            raise PicohopError(f"shift is from 0 to {FURTHEST} pixels, not {self.shift}")
        for name in self.names:
            try:
                labels.check(name)
            except ValueError as error:
                raise PicohopError(f"label {name!r}: {error}") from None

    def __repr__(self) -> str:
        return f"<Model {self.width}x{self.height}, {len(self.labels)} patterns, {self.rule}>"

    def _repr_html_(self) -> str:
        title = f"{counted(len(self.labels), 'pattern')} of {self.width}x{self.height}"
        grids = 100 * self.patterns[:MOST_PICTURES]
        return gallery(f"{title}, stored by {self.rule}", grids, self.labels, self.shape)

    @cached_property
    def traits(self) -> Traits:
        """What the rule stores, and how it recalls."""
        return TRAITS[self.rule]

    @property
    def height(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return self.shape[1]

    @cached_property
    def units(self) -> int:
        """N: pixels times levels."""
        return int(self.patterns.shape[1])

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The distinct labels, in order of appearance."""
        return tuple(dict.fromkeys(self.labels))

    @cached_property
    def weights(self) -> NDArray[np.int32] | None:
        """N x N in unit order. None under `dense`, and under `hebb` past 4,096 units.

        It is read-only, because recall would ignore an edit. Give a copy to `Hopfield` instead.
        """
        if self.network:
            weights = self.network.weights.astype(np.int32)
        elif self.traits.hebbian and self.units <= limits.MAX_MATRIX_UNITS:
            weights = hebb_weights(self.patterns)
        else:
            return None
        weights.flags.writeable = False
        return weights

    @property
    def stored(self) -> Stored:
        """The patterns with their labels, to measure and name any state by."""
        return Stored(self.patterns, self.labels)

    @cached_property
    def spreads(self) -> dict[str, int]:
        """How far from its patterns each label's own examples lie. It is 0 with too few to tell."""
        examples: dict[str, list[int]] = {name: [] for name in self.names}
        for index, label in enumerate(self.labels):
            if index not in self.copies:
                examples[label].append(index)
        return {name: self._spread_of(name, rows) for name, rows in examples.items()}

    def _spread_of(self, name: str, rows: list[int]) -> int:
        if name in self.measured_spreads:
            return self.measured_spreads[name]
        fellows = self.patterns[rows]

        def gap(row: int) -> int:
            return int(np.partition((fellows != self.patterns[row]).sum(1), 1)[1])

        return label_radius.spread(rows, lambda row: self.repeats.get(row, 0), gap)

    @cached_property
    def reach(self) -> int:
        """How many pixels each way a cue may be moved back."""
        if self.upright or (self.shift is None and not self.auto):
            return 0
        return views.reach(self.patterns, self.labels, self.shape, self.shift)

    @cached_property
    def identity(self) -> int:
        """The checksum by which a board tells this model from others."""
        return self.ancestor or int.from_bytes(self.to_bytes()[-4:], "little")

    @cached_property
    def engine(self) -> Engine:
        """What sums this model's fields."""
        if self.traits.dense:
            return DenseEngine(self.patterns)
        if net := self.network:
            return MatrixEngine(net.weights, net.thresholds, net.gains, net.order)
        # With few patterns for so many units, their overlaps are quicker to sum than the weights.
        if self.units > min(2048, 4 * len(self.labels)):
            return HebbEngine(self.patterns)
        zeros = np.zeros(self.units, np.int32)
        return MatrixEngine(hebb_weights(self.patterns), zeros, zeros, np.arange(self.units))

    @cached_property
    def _judge(self) -> Judge:
        return Judge(
            self.patterns, self.labels, self.spreads, self.shape,
            len(self.labels) - len(self.copies), self.reach, self.auto, self.upright,
        )  # fmt: skip

    def encode(self, cues: Patterns | ArrayLike) -> Levels:
        """The units' levels for a stack of cues: of pixels, or of units where those differ."""
        return self._encode(*_values(cues))

    def _encode(self, values: NDArray[Any], scaled: bool) -> Levels:
        each = values.shape[1:]
        pixels, units = self.shape[0] * self.shape[1], self.units
        # A single row or column has no layout to disagree with.
        flat = each and (1 in self.shape or len(each) == 1 or each[0] == 1)
        size = math.prod(each) if flat else 0
        if each == self.shape or size == pixels:
            return self.coding.encode(values.reshape(len(values), pixels), scaled)
        if each == (self.height, units // self.height) or size == units:
            return Coding().encode(values.reshape(len(values), units), scaled)
        found = "x".join(map(str, each[::-1])) if len(each) > 1 else f"{size or 1} pixels"
        raise PicohopError(
            f"the cue is {found} but the model is {self.width}x{self.height} (width x height): "
            "give a cue of the model's shape"
        )

    def recall(self, cue: Patterns | ArrayLike, **options: Any) -> Result:
        """Recall one cue, of 0 to 1, or of -1 to +1 with 0 for unknown. Options as for `settle`."""
        if not isinstance(cue, Patterns):
            cue = _values(cue)[0][None]
        elif len(cue) != 1:
            raise PicohopError(f"recall takes one cue, not {len(cue)}: use recall_many")
        return self.recall_many(cue, **options)[0]

    def recall_many(self, cues: Patterns | ArrayLike, **options: Any) -> Results:
        """Recall a stack of cues, each exactly as `recall` would."""
        values, scaled = _values(cues)
        levels = self._encode(values, scaled)
        if not isinstance(cues, Patterns) and values.size == levels.size:
            levels = levels.reshape(values.shape)
        return self.settle(levels, **options)

    def settle(
        self,
        levels: NDArray[Any],
        *,
        order: str = "fixed",
        seed: int = 0,
        clamp: bool = False,
        tie: str | None = None,
        radius: int | None = None,
    ) -> Results:
        """Recall cues that are already levels, -100 to +100. `tie` and `radius` override ours."""
        options = RecallOptions(order, seed, clamp, tie or self.tie)
        cues = self._as_read(levels)
        size = max(256, _BATCH_CELLS // self.units)
        if len(cues) <= size:
            states, flips, sweeps, energies, verdicts = self._settle_batch(cues, options, radius)
        else:
            batches = np.array_split(cues, math.ceil(len(cues) / size))
            *columns, lists = zip(
                *(self._settle_batch(b, options, radius) for b in batches), strict=True
            )
            states, flips, sweeps, energies = map(np.concatenate, columns)
            verdicts = list(chain(*lists))
        return Results(
            states.reshape(levels.shape), flips, sweeps, energies, verdicts, self.shape[0],
            (self, cues, clamp, radius),
        )  # fmt: skip

    def _settle_batch(
        self, cues: Levels, options: RecallOptions, radius: int | None
    ) -> tuple[Any, ...]:
        """The states, flips, sweeps, energies and verdicts."""
        explained = self._explain(cues, options.clamp, radius)
        end = settle(self.engine, explained.cues, options)
        states = np.sign(end.levels)  # a sweep leaves no unit unknown
        energies = self.engine.energy(states, explained.cues)
        verdicts = self._judge.verdicts(explained, states, end.endings)
        return states.astype(np.int32), end.flips, end.sweeps, energies, verdicts

    def trace(
        self,
        levels: NDArray[Any],
        *,
        order: str = "fixed",
        seed: int = 0,
        clamp: bool = False,
        tie: str | None = None,
        radius: int | None = None,
    ) -> Iterator[Step]:
        """Each visit that `settle` makes for one cue's levels, as `encode` gives them."""
        options = RecallOptions(order, seed, clamp, tie or self.tie)
        start = self.start(levels, clamp=clamp, radius=radius)
        return trace(self.engine, start.levels[None], options)

    def start(
        self, levels: NDArray[Any], *, clamp: bool = False, radius: int | None = None
    ) -> Start:
        """What the network starts from for one cue's levels: it may be moved, or partly hidden."""
        cue = self._as_read(levels)
        explained = self._explain(cue, clamp, radius)
        if np.array_equal(explained.cues, cue):
            change = ""
        elif self.upright:
            change = "centred and upright"
        else:
            change = moved_back(*explained.findings[0][-1]) or "flat band made unknown"
        return Start(explained.cues[0], change)

    def _explain(self, cues: Levels, clamp: bool, radius: int | None) -> Explained:
        return self._judge.explain(cues, _radius(self.radius if radius is None else radius), clamp)

    def _as_read(self, levels: NDArray[Any]) -> Levels:
        cues = levels.reshape(-1, self.units).astype(np.float32, copy=False)
        return np.sign(cues) * 100 if self.traits.by_sign else cues

    def to_bytes(self) -> bytes:
        """The model file."""
        return model_file.encode(packing.pack(self))

    def save(self, path: StrPath) -> None:
        """Write the model file, whole or not at all."""
        write_whole(path, self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The model in a model file's bytes."""
        return cls._read(io.BytesIO(data))

    @classmethod
    def _read(cls, file: BinaryIO) -> Self:
        try:
            return cls(**packing.unpack(model_file.read(file)))
        except ValueError as error:
            raise PicohopError(str(error)) from None


def load(path: StrPath) -> Model:
    """Read a model file."""
    try:
        with Path(path).open("rb") as file:
            return Model._read(file)
    except OSError as error:
        raise PicohopError(f"cannot read the model {path}: {error.strerror or error}") from None
    except PicohopError as error:
        raise PicohopError(f"{path}: {error}") from None


def check_size(count: int, units: int, rule: str) -> None:
    """Refuse a set of patterns that is past a limit, before any work is spent on it."""
    if not 0 < units <= limits.MAX_UNITS:
        raise PicohopError(
            f"a pattern has {units:,} units (pixels times levels), and the limit is "
            f"{limits.MAX_UNITS:,}: use smaller pictures, or fewer --levels if you gave any"
        )
    if count > limits.MAX_PATTERNS:
        raise PicohopError(
            f"there are {count:,} patterns, and the limit is {limits.MAX_PATTERNS:,}: "
            "leave some out"
        )
    if rule in TRAITS and TRAITS[rule].hebbian and count * units > limits.MAX_HEBB_BITS:
        raise PicohopError(
            f"under hebb, patterns times units is at most {limits.MAX_HEBB_BITS:,}, not "
            f"{count * units:,}: use --rule dense"
        )
    if rule in TRAITS and TRAITS[rule].matrix and units > limits.MAX_MATRIX_UNITS:
        raise PicohopError(
            f"a weight matrix has at most {limits.MAX_MATRIX_UNITS:,} units, not {units:,}: "
            "use smaller pictures, or leave out --rule"
        )


def _radius(radius: int | None) -> int:
    if radius is not None and not 0 <= radius <= limits.MAX_UNITS:
        raise PicohopError(f"radius must be from 0 to {limits.MAX_UNITS}, not {radius}")
    return verdict.NONE if radius is None else radius


def _values(cues: Patterns | ArrayLike) -> tuple[NDArray[Any], bool]:
    if isinstance(cues, Patterns):
        return cues.values, cues.scaled
    try:
        values = np.asarray(cues)
    except ValueError:
        raise PicohopError("the cue's rows differ in length: make them all alike") from None
    if values.dtype.kind not in "biuf" or not values.ndim:
        raise PicohopError("a cue is an array of numbers: read files with picohop.read_patterns")
    return values, False
