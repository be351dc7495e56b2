"""Which scale the numbers in a picture are on, and from them each unit's level, -100 to +100."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from picohop.errors import PicohopError
from picohop.patterns.shapes import Values
from picohop_board.common.limits import MAX_LEVELS

Levels = NDArray[np.float32]
"""A row for each cue and a whole number for each unit; 0 is unknown. Floats, for BLAS."""

# numpy takes twice as long over one cue if it must first turn a plain number into an array.
ZERO, HALF, ON = (np.array(number, np.float32) for number in (0, 0.5, 100))

_SIGNED = (-1.0, 1.0)
_MID_GREY = 0.01  # written for a level of 0, which pattern text would take as unknown


@dataclass(frozen=True)
class Coding:
    """How a model reads pixels. Each becomes `levels` neighbouring units, like a thermometer."""

    levels: int = 1
    span: tuple[float, float] | None = None
    """The range of the grey training values. None passes a cue's own greys to the network."""

    @classmethod
    def fit(cls, values: Values, scaled: bool = False, levels: int = 1) -> Self:
        """The coding for a training set. `scaled` values are known to run from -1 to +1."""
        if not 1 <= levels <= MAX_LEVELS:
            raise PicohopError(f"levels must be from 1 to {MAX_LEVELS}, not {levels}")
        low, high = _SIGNED if scaled else _range(values)
        if _is_signed(low, high) or (low >= 0 and ((values == 0) | (values == high)).all()):
            return cls(levels, _SIGNED if levels > 1 else None)
        return cls(levels, (low, high) if low < high else (low, 0.0))

    @property
    def cuts(self) -> tuple[float, ...]:
        """A pixel's unit k is on when its value reaches cut k."""
        low, high = self.span or _SIGNED
        return tuple(low + (high - low) * k / (self.levels + 1) for k in range(1, self.levels + 1))

    def encode(self, values: Values, scaled: bool = False) -> Levels:
        """Levels for rows of pixel values, each judged by itself. NaN is an unknown pixel."""
        if self.span is None:
            return _grey_levels(values if scaled else _signed(values))
        if self.span == _SIGNED:
            values, scaled = values if scaled else _signed(values), True
        signed_cuts = np.array(Coding(self.levels).cuts, np.float32)
        cuts = signed_cuts if scaled else np.array(self.cuts, np.float32)
        if not scaled and self.span[0] >= 0 and _range(values)[0] < 0:
            low, high = _row_ranges(values)
            cuts = np.where(((low >= -1) & (low < 0) & (high <= 1))[..., None], signed_cuts, cuts)
        pixels = values.astype(np.float32)[:, :, None]
        units = np.where(np.isnan(pixels), np.float32(0), np.float32(200) * (pixels >= cuts) - 100)
        return units.reshape(len(values), values.shape[1] * self.levels)

    def store(self, values: Values, scaled: bool = False) -> NDArray[np.int8]:
        """Patterns of +1 and -1 for rows of pixel values, none of which may be unknown."""
        levels = self.encode(values, scaled or _is_signed(*_range(values)))  # a set has one scale
        if not levels.all():
            # Among greys a zero is mid-grey. Among black and white it can only mean unknown.
            greys = (levels % 100).any()
            unknown = np.isnan(values).any(1) if greys else ~levels.all(1)
            if unknown.any():
                raise PicohopError(
                    f"pattern {unknown.argmax() + 1} has unknown pixels (?, an empty cell, or 0 "
                    "among -1 and 1), which only a cue may have: make each one on or off"
                )
        return np.int8(2) * (levels >= 0) - np.int8(1)


def to_greys(units: NDArray[np.int8]) -> NDArray[np.float32]:
    """Pictures from -1 to +1, for P x height x width x levels units of +1 and -1."""
    if (np.diff(units) > 0).any():  # typed unit by unit, so no grey would give these units
        units = units.reshape(*units.shape[:2], -1, 1)
    greys = units.mean(3).round(3)
    return np.where(greys == 0, _MID_GREY, greys).astype(np.float32)


def _range(values: Values) -> tuple[float, float]:
    if not values.size:
        return _SIGNED
    low, high = float(values.item(values.argmin())), float(values.item(values.argmax()))
    if low != low:  # a NaN hides the rest from those two, which are the quickest
        low, high = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
    if high - low == np.inf or low == high in (np.inf, -np.inf):
        raise PicohopError("a pixel's value is infinite: give ordinary numbers")
    return _SIGNED if low != low else (low, high)


def _row_ranges(values: Values) -> tuple[Values, Values]:
    """The least and the greatest of each row, as two columns."""
    low, high = np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)
    return low.astype(np.float64)[:, None], high.astype(np.float64)[:, None]


def _is_signed(low: float, high: float) -> bool:
    """Whether numbers in this range already run from -1 (off) to +1 (on)."""
    return -1 <= low < 0 and high <= 1


def signed_if_clear(values: Values) -> Values | None:
    """A file's pictures from -1 to +1, if they are so already or only 0 and 1, or 0 and 255."""
    low, high = _range(values)
    two_valued = high in (0, 1, 255) and not (low < 0 or ((values > 0) & (values < high)).any())
    if two_valued or _is_signed(low, high):
        return _signed(values.reshape(len(values), -1)).reshape(values.shape)
    return None


def signed_grids(grids: Values, signed: NDArray[np.bool_]) -> tuple[Values, bool]:
    """Put typed grids on the scale of -1 to +1, unless they have one of their own.

    Those that are `signed` are on it already, and so is any with a negative number.
    """
    low, high = _range(grids)
    signed = signed[:, None] | (_row_ranges(grids)[0] < 0)
    if low >= -1 and high <= 1 and (signed.any() or not ((grids > 0) & (grids < 1)).any()):
        return np.where(signed, grids, grids * 2 - 1), True
    return grids, False


def _signed(values: Values) -> Values:
    """Each cue from -1 to +1. Its numbers may also be -100 to 100, 0 to 1, or 0 and one other."""
    alone, (least, most) = len(values) < 2, _range(values)
    if least >= 0 and most <= 1:
        return values * np.float32(2) - 1
    if _is_signed(least, most) and (alone or _each_has_a_negative(values)):
        return values
    if alone and _is_signed(least / 100, most / 100):
        return values / np.float32(100)
    low, high = _row_ranges(values)
    size = np.fmax(np.fmax(-low, high), 1)
    wrong = (low < 0) & (size > 100)
    if ((low >= 0) & (high > 1)).any():
        wrong |= (low >= 0) & (high > 1) & ((values > 0) & (values < high)).any(1, keepdims=True)
    if wrong.any():
        cue = wrong.argmax()
        raise PicohopError(
            f"the cue's values run from {low[cue, 0]:g} to {high[cue, 0]:g}, but the model was not "
            "trained on such greys: give 0 to 1, or -1 to 1 with 0 for unknown"
        )
    unit = np.where(low < 0, np.where(size > 1, 100, 1), size / 2).astype(np.float32)
    signed: Values = values / unit
    if (low >= 0).any():
        signed -= low >= 0
    return signed


def _each_has_a_negative(values: Values) -> bool:
    """Most cues show one in their first few pixels, so only the rest are searched."""
    rest = values[~(values[:, :8] < 0).any(1)]
    return bool((rest < 0).any(1).all())


def _grey_levels(values: Values) -> Levels:
    levels: Levels = values.astype(np.float32)
    levels *= ON
    if values.dtype.kind == "f":
        np.rint(levels, out=levels)
        levels[np.isnan(levels)] = 0
    return levels
