"""The `prototypes` rule: a dense memory of a few patterns a label, learnt from many examples."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from picohop.model import Model
from picohop.network import views
from picohop.patterns.coding import Coding
from picohop.training import room
from picohop.training.examples import Examples
from picohop.training.prototypes import held_out
from picohop.training.prototypes.fitting import Array, Progress, Recipe, fit, hamming
from picohop.training.real_cues import Marks
from picohop_board.common.limits import MAX_PATTERNS

_FINER_LEVELS = (3, 7)
_MOST_FINER_UNITS = 1024  # a larger picture shows its greys' shapes well enough in on and off
_FEWEST_EACH = 4  # room for lessons is given up before a label gets fewer patterns than this
_QUICK_UNITS = 450_000  # in all, unless a larger board is named: a Pico scans them in 2.3 ms
_TRIAL, _REHEARSAL = 0.1, 0.3  # shares of a full training
_HANDICAP = 1.15  # a rehearsal may lose this many times what its rival does
_SPARE = 1 / 15  # a set that holds out less than this need not be learnt again whole


def can_hold_out(examples: Examples) -> bool:
    """Whether some label has enough examples to test what is learnt from the others."""
    return max(Counter(examples.names).values()) >= held_out.FOLDS


class _Fit(NamedTuple):
    recipe: Recipe
    patterns: Array
    owners: Array

    def distances(self, pixels: Array, labels: Array) -> tuple[Array, Array]:
        """Each example's distance to its own label's nearest pattern, and to the nearest rival."""
        units = self.patterns.shape[1]
        own, rival = np.empty((2, len(labels)))
        for start in range(0, len(labels), 512):
            rows = slice(start, start + 512)
            distances = hamming(self.recipe.units(pixels[rows]), self.patterns)
            mine = labels[rows, None] == self.owners
            own[rows] = np.where(mine, distances, units).min(1)
            rival[rows] = np.where(mine, units, distances).min(1)
        return own, rival


class Learner:
    """Chooses a recipe on held-out examples and marks it. Then `finish` makes the model.

    `empty` has the user's settings. With `any_levels`, grey examples may get more levels than it.
    """

    def __init__(
        self, examples: Examples, empty: Model, board: str | None, any_levels: bool,
        progress: Progress, seed: int = 0,
    ) -> None:  # fmt: skip
        self._empty, self._progress, self._seed = empty, progress, seed
        self._names = list(dict.fromkeys(examples.names))
        codings = [examples.coding, *(_finer_codings(examples) if any_levels else [])]
        recipes = [Recipe(examples.shape, each, self._room(each, board)) for each in codings]
        recipes = [recipe for recipe in recipes if recipe.room]
        self.examples = examples = examples.coded(recipes[-1].coding).tidied()
        self._pixels = examples.values
        if empty.coding.span in (None, (-1, 1)) and not examples.scaled:
            self._pixels = Coding().encode(examples.values) / 100
        places = {name: place for place, name in enumerate(self._names)}
        self._labels = np.array([places[name] for name in examples.names])

        self._folds = held_out.folds(self._labels)
        self._spare = bool(self._folds) and self._folds[0][1].mean() < _SPARE
        trials = (len(recipes) + 2) * sum(taught.mean() for taught, _ in self._folds) * _TRIAL
        self._done, self._work = 0.0, 1 + trials + len(self._folds) * _REHEARSAL * (not self._spare)

        self._recipe, self._shift = recipes[0], empty.shift
        self._fresh = np.zeros(0), np.zeros(0, int)
        self.marks: Marks | None = None
        """How the rule does on held-out examples, if there are enough to hold any out."""
        if self._folds:
            # The same test as for moves says whether place is the meaning.
            may_move = views.reach(examples.bits, examples.names, examples.shape, empty.shift) > 0
            self._recipe = held_out.choose(recipes, may_move, self._trial)
            self._rehearse()

    def mark_dense(self) -> Marks | None:
        """How keeping every example does on the same held-out ones."""
        examples = self.examples.coded(self._empty.coding)
        models = [examples.take(~held).store(self._empty) for _, held in self._folds]
        return self._mark("dense", models) if models else None

    def beats(self, rival: Marks) -> bool:
        """Whether the rule loses less than `rival`, allowing for a short rehearsal."""
        allowance = 1 if self._spare else _HANDICAP
        return self.marks is not None and 1 - self.marks.merit < allowance * (1 - rival.merit)

    def finish(self) -> Model:
        """The model, learnt from every example unless the set can spare those held out."""
        everything = np.ones(len(self._labels), bool)
        model = self._model(self._fits[0] if self._spare else self._fit(everything, self._recipe))
        self._progress(1)
        return model

    def _room(self, coding: Coding, board: str | None) -> int:
        if board is None:
            return MAX_PATTERNS
        patterns = np.zeros((0, self._empty.width * self._empty.height * coding.levels), np.int8)
        empty = replace(self._empty, coding=coding, patterns=patterns)
        most = room.most_patterns(empty, self._names, board, room.LESSONS)
        full, fewest = (
            room.most_patterns(empty, self._names, board),
            _FEWEST_EACH * len(self._names),
        )
        if most < fewest:
            return full
        quick = max(fewest, _QUICK_UNITS // empty.units) if board == room.boards()[0] else full
        return min(most, full, quick)

    def _fit(self, rows: Array, recipe: Recipe, effort: float = 1) -> _Fit:
        start, work = self._done, effort * float(rows.mean())
        self._done += work

        def report(share: float) -> None:
            self._progress((start + share * work) / self._work)

        pixels = self._pixels if rows.all() else self._pixels[rows]
        return _Fit(recipe, *fit(pixels, self._labels[rows], recipe, effort, self._seed, report))

    def _distances(self, fitted: _Fit, rows: Array) -> tuple[Array, Array]:
        return fitted.distances(self._pixels[rows], self._labels[rows])

    def _trial(self, recipe: Recipe) -> Array:
        return np.concatenate([
            held_out.merits(*self._distances(self._fit(taught, recipe, _TRIAL), held))
            for taught, held in self._folds
        ])  # fmt: skip

    def _rehearse(self) -> None:
        """Learn without each fold, and recall that fold as the finished model would."""
        helds = [held for _, held in self._folds]
        effort = 1 if self._spare else _REHEARSAL
        self._fits = [self._fit(~held, self._recipe, effort) for held in helds]
        own = [self._distances(*pair)[0] for pair in zip(self._fits, helds, strict=True)]
        self._fresh = np.concatenate(own), np.concatenate([self._labels[held] for held in helds])
        models = [self._model(fitted) for fitted in self._fits]
        self.marks = self._mark("prototypes", models)
        if self._shift is None and not self._recipe.upright:
            still = self._mark("prototypes", [replace(model, shift=0) for model in models])
            if still.merit >= self.marks.merit:
                self._shift, self.marks = 0, still

    def _mark(self, rule: str, models: list[Model]) -> Marks:
        asked = [self.examples.take(held) for _, held in self._folds]
        pairs = zip(models, asked, strict=True)
        return Marks.of(rule, *((m.recall_many(each.cues()), each.names) for m, each in pairs))

    def _model(self, fitted: _Fit) -> Model:
        own = fitted.distances(self._pixels, self._labels)[0]
        spreads = held_out.spreads(own, self._labels, *self._fresh)
        spreads = spreads.clip(0, fitted.patterns.shape[1])
        return replace(
            self._empty,
            rule="prototypes",
            patterns=fitted.patterns.astype(np.int8),
            labels=tuple(self._names[owner] for owner in fitted.owners),
            coding=fitted.recipe.coding,
            shift=self._shift,
            upright=fitted.recipe.upright,
            measured_spreads=dict(zip(self._names, spreads.tolist(), strict=True)),
        )


def _finer_codings(examples: Examples) -> list[Coding]:
    """The codings with more levels that are worth a trial. Black and white has none."""
    values = examples.values
    offered = [levels for levels in _FINER_LEVELS if levels * values.shape[1] <= _MOST_FINER_UNITS]
    if not offered or np.isin(values, (values.min(), values.max())).all():
        return []
    return [Coding.fit(values, examples.scaled, levels) for levels in offered]
