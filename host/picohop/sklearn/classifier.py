"""A `Model` behind scikit-learn's `fit` and `predict`."""

import time
from collections import Counter
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from picohop.errors import PicohopError, counted
from picohop.patterns import Patterns, duplicates, parse_shape
from picohop.patterns.coding import Coding
from picohop.patterns.shapes import row_shape
from picohop.patterns.source import checked_label, label_text
from picohop.training import train

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'HopfieldClassifier needs scikit-learn 1.6 or later: pip install "picohop[sklearn]"'
    ) from error

_LEVELS = (1, 3, 7, 15)
_OUTVOTED = 0.01
"""The share of the samples that may be lost to clashes before a finer cut is tried."""
_FAINTEST = 0.01


class HopfieldClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Stores the samples in an associative memory, and names a new one by recalling it.

    Each feature is a pixel, and all share one scale. `shape` is (height, width) or "WxH"; it,
    `levels` and `rule` are as for `picohop.train`. With `verbose`, `fit` prints its progress. After
    it, `model_` is the `Model`, which can be saved and flashed.
    """

    def __init__(
        self,
        shape: tuple[int, int] | str | None = None,
        levels: int | None = None,
        rule: str = "auto",
        verbose: bool | int = False,
    ) -> None:
        self.shape, self.levels, self.rule, self.verbose = shape, levels, rule, verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Where samples of several classes are cut into the same units, the commonest is kept."""
        values, targets = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(targets)
        self.classes_, classes = np.unique(targets, return_inverse=True)
        self.labels_ = _labels(self.classes_)
        self._range = float(values.min()), float(values.max())
        self._signed = Coding.fit(values).span is None
        values = self._pixels(values)
        log = _Log(bool(self.verbose))
        log.say(f"Fitting {counted(len(values), 'sample')}")

        for levels in _LEVELS if self.levels is None else (self.levels,):
            kept = _winners(Coding.fit(values, self._signed, levels), values, self._signed, classes)
            if kept.mean() >= 1 - _OUTVOTED or np.isin(values, (values.min(), values.max())).all():
                break
        labels = tuple(self.labels_[number] for number in classes[kept])
        shape = parse_shape(self.shape) if isinstance(self.shape, str) else self.shape
        self.model_ = train(
            Patterns(values[kept, None], labels, self._signed),
            self.rule,
            shape=shape or row_shape(values.shape[1]),
            levels=levels if levels > 1 else self.levels,
            progress=log.learnt,
        )
        log.say(f"Stored {counted(len(self.model_.labels), 'pattern')} by {self.model_.rule}")
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class recalled; or, where the model would refuse to say, the likeliest."""
        check_is_fitted(self)
        values = self._pixels(validate_data(self, X, reset=False, dtype=np.float32))
        results = self.model_.settle(self.model_.coding.encode(values, self._signed))
        numbers = {label: number for number, label in enumerate(self.labels_)}
        names = (
            verdict.settled if outcome in ("recalled", "ambiguous") else verdict.nearest
            for verdict, outcome in zip(results.verdicts, results.outcomes, strict=True)
        )
        predicted: NDArray[Any] = self.classes_[[numbers[str(name)] for name in names]]
        return predicted

    def _pixels(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """The values on the scale of the training set, where a 0 never means unknown."""
        low, high = self._range
        values = values.clip(low, high)
        if not self._signed:
            return values
        values = values if low < 0 else values * 2 / (high or 1) - 1
        return np.where(np.abs(values) < _FAINTEST, np.copysign(_FAINTEST, values), values)


class _Log:
    """Lines on standard output, where scikit-learn's own estimators print theirs."""

    def __init__(self, wanted: bool) -> None:
        self._wanted, self._began, self._tenths = wanted, time.monotonic(), 0

    def say(self, text: str) -> None:
        if self._wanted:
            seconds = time.monotonic() - self._began
            print(f"[HopfieldClassifier] {text} ({seconds:.1f} s)", flush=True)

    def learnt(self, share: float) -> None:
        """Report each tenth of the work."""
        if (tenths := int(10 * share)) > self._tenths:
            self._tenths = tenths
            self.say(f"Learning: {tenths / 10:.0%}")


def _labels(classes: NDArray[Any]) -> list[str]:
    """Each class as text. If a board would refuse any of them, they are numbered from 0 instead."""
    try:
        return [checked_label(label_text(each), "class") for each in classes]
    except PicohopError:
        return list(map(str, range(len(classes))))


def _winners(
    coding: Coding, values: NDArray[np.float32], signed: bool, classes: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Which samples are of the commonest class among those with the same units."""
    firsts = duplicates.first_copies(coding.store(values, signed)).tolist()
    votes = Counter(zip(firsts, classes.tolist(), strict=True))
    winner = dict(sorted(votes, key=lambda vote: (votes[vote], -vote[1])))
    return np.asarray(classes == [winner[first] for first in firsts])
