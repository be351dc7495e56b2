"""Fit a few bit patterns to each label, so that the nearest pattern has the right label.

This is a dense memory trained after Krotov and Hopfield (2016). Each bit is the sign of a soft
weight. An example draws the near patterns of its own label closer, and pushes near rivals away.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picohop.network.upright import straighten
from picohop.patterns.coding import Coding
from picohop.training.prototypes.varying import Varier

Array = NDArray[Any]
Progress = Callable[[float], None]

_SHARPNESS = 30  # the higher, the more only the very nearest patterns learn from an example
_EPOCHS = 200
# The work of showing an example is about units times patterns. These two cut the epochs short.
_WORK_EACH = 4e7  # a thousand examples take a second or two
_WORK = 1.3e12  # the largest set takes about a minute


class Recipe(NamedTuple):
    """How examples become units, and the most patterns that there is room for."""

    shape: tuple[int, int]
    coding: Coding
    room: int
    upright: bool = False
    varied: bool = False

    def units(self, pixels: Array) -> Array:
        """Rows of +1 and -1, for rows of pixels on the scale of the coding's cuts."""
        on = np.stack([pixels >= np.float32(cut) for cut in self.coding.cuts], 2)
        signs = on.reshape(len(pixels), on.shape[1] * on.shape[2]).view(np.int8) * 2 - 1
        if self.upright:
            signs = straighten(signs, self.shape, off=-1)[0]
        return signs.astype(np.float32)


def fit(
    pixels: Array, labels: Array, recipe: Recipe, effort: float, seed: int, progress: Progress
) -> tuple[Array, Array]:
    """Patterns of +1 and -1, and the label of each. An `effort` of 1 is a full training."""
    rng = np.random.default_rng(seed)
    soft, owners = _start(pixels, labels, recipe, rng)
    count, units = soft.shape
    size = min(256, 16 + len(labels) // 8)
    affordable = min(_WORK, _WORK_EACH * len(labels)) / ((units + 150) * (count + 200))
    steps = int(effort * min(_EPOCHS * len(labels), affordable) / size) + 1
    # An example's own patterns should beat any rival by `margin`, and `pull` keeps them looking
    # like it even then. Both guard against learning by rote, so they grow as examples get fewer.
    margin = np.float32(min(0.6, 0.15 + count / len(labels)))
    pull = 0.2 * count / len(labels)
    speed, power = np.zeros_like(soft), np.zeros((count, 1), np.float32)
    owned = (np.arange(labels.max() + 1)[:, None] == owners).astype(np.float32)
    handicaps = 1 + margin * owned
    for step, (cues, wanted) in enumerate(_batches(pixels, labels, recipe, steps, size, rng), 1):
        # Changing the arrays in place is quicker than making new ones.
        distances = hamming(cues, _signs(soft))
        distances *= handicaps[wanted]
        least = distances.min(1, keepdims=True)
        near = np.subtract(least, distances, out=distances)
        near *= _SHARPNESS / (least.mean() + 1)
        np.exp(near.clip(-30, 0, out=near), out=near)
        # A pattern is drawn by its share among the label's own, and pushed by its share among all.
        draw = owned[wanted]
        draw *= near
        _make_shares(draw)
        draw *= 1 + pull
        draw -= _make_shares(near)
        slope = draw.T @ cues
        slope -= draw.sum(0)[:, None] * soft
        # Adam's step, with one scale for each pattern, slowing to a stop.
        speed *= 0.9
        speed += slope
        power = 0.99 * power + 0.01 * np.vecdot(slope, slope)[:, None] / units
        scale = np.sqrt(power / (1 - 0.99**step)) + 1e-3
        soft += speed * (0.1 * (1 - step / steps) / steps**0.5 / scale)
        soft.clip(-1, 1, out=soft)
        progress(step / steps)
    distinct = _distinct(np.column_stack([owners, np.packbits(soft > 0, 1)]))
    return _signs(soft[distinct]), owners[distinct]


def hamming(cues: Array, patterns: Array) -> Array:
    """How many units differ between each cue and each pattern."""
    distances: Array = (cues / -2) @ patterns.T
    distances += cues.shape[1] / 2
    return distances


def _start(
    pixels: Array, labels: Array, recipe: Recipe, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Cluster each label's examples by k-means. A label with more examples gets more clusters."""
    roots = np.sqrt(np.bincount(labels))
    spare = min(recipe.room - len(roots), 4 * roots.sum())
    counts = 1 + np.diff((spare * roots.cumsum() / roots.sum()).astype(int), prepend=0)
    clusters = []
    for label, count in enumerate(counts):
        rows = rng.permutation(np.flatnonzero(labels == label))[: 40 * count]
        examples = recipe.units(pixels[rows])
        centres = examples[_distinct(np.packbits(examples > 0, 1))[:count]]
        for _ in range(5):
            nearest = (examples @ centres.T - np.vecdot(centres, centres) / 2).argmax(1)
            members = nearest == np.unique(nearest)[:, None]
            centres = _make_shares(members.astype(np.float32)) @ examples
        clusters.append(centres)
    return np.vstack(clusters), np.repeat(np.arange(len(counts)), [len(c) for c in clusters])


def _batches(
    pixels: Array, labels: Array, recipe: Recipe, steps: int, size: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Batches of units and labels, drawn at random so that a rare label is not drowned."""
    chances = np.cumsum(np.bincount(labels)[labels] ** -0.5)
    vary = Varier(pixels, recipe.shape) if recipe.varied else None
    together = max(1, min(2048, (1 << 21) // pixels.shape[1]) // size)
    for done in range(0, steps, together):
        batches = min(together, steps - done)
        rows = chances.searchsorted(rng.uniform(0, chances[-1], batches * size))
        shown = pixels[rows].astype(np.float32)
        if vary:
            plain = len(rows) // 4  # so many are shown as they are, and the rest as varied copies
            shown[plain:] = vary(shown[plain:], rng)
        units = recipe.units(shown)
        for batch in rng.permutation(len(rows)).reshape(batches, size):
            yield units[batch], labels[rows[batch]]


def _distinct(rows: Array) -> Array:
    """Where each different row first occurs."""
    return np.sort(np.unique(rows, return_index=True, axis=0)[1])


def _signs(soft: Array) -> Array:
    return ((soft > 0).view(np.int8) * 2 - 1).astype(np.float32)


def _make_shares(weights: Array) -> Array:
    """Scale each row, in place, so that it sums to 1."""
    weights /= weights.sum(1, keepdims=True)
    return weights
