"""Measuring cues against the stored patterns, for the verdict that the board shares."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picohop.network import upright, views
from picohop.network.views import Integers
from picohop.patterns.coding import HALF, ZERO, Levels
from picohop_board.common import verdict
from picohop_board.common.views import BAND, MOVE, NEAR, PLAIN, neighbours

Move = tuple[int, int]
"""How far down and right of its pattern a cue lies."""

_NO_COST = 0x1FFFF  # higher than any real one
_VIEW_CELLS = 1 << 20  # the most numbers in the views of a group of cues
_UNMOVED = (0, 0)
_WEIGHT = np.array(PLAIN[1])
_LOW_FIRST: Iterator[Literal["little"]] = repeat("little")
_NO_HOME = None, verdict.SPURIOUS
_ON_AND_OFF = np.array([[1], [-1]], np.float32)


class Verdict(NamedTuple):
    """`why` is one of the reasons in `picohop_board.common.verdict`. The rest is as in `Result`."""

    why: int
    settled: str | None
    nearest: str | None
    distance: int | None
    sure: bool = False
    moved: Move = _UNMOVED


class Explained(NamedTuple):
    """What explains each of some cues, before the network has run."""

    cues: Levels
    """What the network is to start from: moved back, or with a band unknown."""
    plain: Integers
    """From each cue as it stood to each pattern."""
    findings: list[tuple[int, int, int, int, Move]]
    """What `verdict.judge` said, the best pattern, its rival, its distance, and the move."""


class Judge:
    """Finds the pattern that explains each cue, and afterwards checks that the network agrees.

    `examples` counts the patterns that are not copies. A cue may be moved `reach` pixels. With
    `hides`, the network starts with a flat band unknown. With `straightens`, every cue is centred
    and stood upright, and no other view is tried.
    """

    def __init__(
        self, patterns: NDArray[np.int8], labels: Sequence[str], spreads: Mapping[str, int],
        shape: tuple[int, int], examples: int, reach: int, hides: bool, straightens: bool,
    ) -> None:  # fmt: skip
        # A distance is half the known units less half the overlap, and each half is one product.
        self._columns = np.multiply(patterns.T, HALF, order="C")
        self._halves = np.full((patterns.shape[1], 1), HALF)
        self._labels, self._spreads = labels, [spreads[label] for label in labels]
        places = {label: place for place, label in enumerate(spreads)}
        self._owners = np.array([places[label] for label in labels])
        self._owned = np.arange(len(places))[:, None] == self._owners  # labels x patterns
        self._shape, self._reach, self._hides, self._straightens = shape, reach, hides, straightens
        self._bar, self._neighbours = verdict.chance_bar(examples or 1), neighbours(*shape)

        # A picture is also one long integer, a bit for each unit, for counting what touches what.
        units = self._units = patterns.shape[1]
        self._across = units // shape[0]
        self._depth = self._across // shape[1]
        unit = np.arange(units)
        self._has_right, self._has_below, *self._planes = _integers(np.array([
            unit % self._across + self._depth < self._across, unit + self._across < units,
            *(unit % self._depth == level for level in range(self._depth)),
        ]))  # fmt: skip
        self._patterns = [self._with_edges(bits) for bits in _integers(patterns > 0)]
        # The first pattern that each state is, or else the first that it is the inverse of.
        self._homes: dict[bytes, tuple[str | None, int]] = {}
        for states, ending in (patterns > 0, 0), (patterns < 0, verdict.INVERTED):
            for state, label in zip(_packed(states), labels, strict=True):
                self._homes.setdefault(state, (label, ending))

    def _with_edges(self, bits: int) -> tuple[int, int, int, int]:
        """A pattern, its units that differ from the next across and down, and its outline."""
        right = (bits ^ bits >> self._depth) & self._has_right
        below = (bits ^ bits >> self._across) & self._has_below
        return bits, right, below, 128 * (right.bit_count() + below.bit_count()) // self._units

    def explain(self, cues: Levels, radius: int, clamp: bool) -> Explained:
        """Judge each cue as it stands, and in other views if noise does not surely explain it."""
        if not self._labels:
            return Explained(cues, np.empty((len(cues), 0), np.intp), [])
        moves = [_UNMOVED] * len(cues)
        if self._straightens:
            cues, offsets = upright.straighten(cues, self._shape)
            moves = [verdict.off_centre(*offset) for offset in offsets.tolist()]
        signs = np.sign(cues)
        plain, masks = self._distances(signs), _masks(signs)
        findings, doubtful = [], []
        for at, (best, cost, rival, contest) in enumerate(self._rank(_WEIGHT * plain)):
            why = self._weigh(next(masks), next(masks), best, cost, contest, 0, -1, radius)
            findings.append((why, best, rival, cost // PLAIN[1], moves[at]))
            if cost and why != verdict.CLEAR and why != verdict.BLANK:
                doubtful.append(at)
        if not doubtful or clamp or self._straightens:
            return Explained(cues, plain, findings)
        explained = Explained(cues.copy(), plain, findings)
        size = 1 + _VIEW_CELLS // ((4 + (2 * self._reach + 1) ** 2) * max(self._columns.shape))
        for start in range(0, len(doubtful), size):
            self._try_views(explained, doubtful[start : start + size], radius)
        return explained

    def _try_views(self, explained: Explained, rows: list[int], radius: int) -> None:
        """Bring the findings for these cues up to date with their cheapest views."""
        cues, plain = explained.cues[rows], explained.plain[rows]
        pictures = cues.reshape(len(rows), *self._shape, -1)
        # A band pays for its weight only if it hides a good part of the differences.
        least = plain.min(1) * (BAND[1] - PLAIN[1]) // BAND[1] + 1
        bands = views.bands(pictures, least) if radius == verdict.NONE else None
        if not bands and not self._reach:
            return
        near = (cues != 0).sum(1) // NEAR
        kinds = [views.moves(pictures, self._reach, near)] if self._reach else []
        kinds += [bands] if bands else []
        tried = views.Views(*map(np.concatenate, zip(*kinds, strict=True)))
        signs, lost = tried.levels.clip(-1, 1), np.maximum(tried.lost, 0)
        overlaps, known = signs.dot(self._columns), np.vecdot(signs, signs) / 2  # both halved
        # Few views are near any pattern, so they are picked out by their overlaps alone.
        enough = (known - near[tried.cues] + lost).astype(np.float32)
        view, pattern = np.divmod(np.flatnonzero(overlaps >= enough[:, None]), len(self._labels))
        if not len(view):
            return
        apart = (known[view] - overlaps[view, pattern]).astype(np.intp) + lost[view]
        price, weight = np.where(tried.lost[view, None] < 0, BAND, MOVE).T
        # The least cost of each pattern for each cue, with 1 + the offer in the digits below it.
        count = len(view) + 1
        keys = PLAIN[1] * plain * count
        offers = (price + weight * apart) * count + np.arange(1, count)
        np.minimum.at(keys, (tried.cues[view], pattern), offers)

        changed = np.flatnonzero(np.bincount(tried.cues[view]))
        ranks = self._rank(keys[changed] // count)
        for at, (best, cost, rival, contest) in zip(changed.tolist(), ranks, strict=True):
            offer, distance = keys.item(at, best) % count - 1, plain.item(at, best)
            levels, hidden, off_grid, move = cues[at], 0, -1, _UNMOVED
            if offer >= 0:
                chosen = view.item(offer)
                levels, off_grid = tried.levels[chosen], tried.lost.item(chosen)
                if off_grid < 0:
                    hidden = distance - apart.item(offer)
                else:
                    distance, move = apart.item(offer), tuple(tried.moves[chosen].tolist())
            on, off = _masks(np.sign(levels[None]))
            why = self._weigh(on, off, best, cost, contest, hidden, off_grid, radius)
            explained.findings[rows[at]] = why, best, rival, distance, move
            # Under a rule that the user named, a band changes the verdict but not the cue.
            if why % verdict.SURE < verdict.BLANK and (off_grid >= 0 or self._hides):
                explained.cues[rows[at]] = levels

    def _distances(self, signs: Levels) -> Integers:
        distances: Levels = (signs * signs).dot(self._halves) - signs.dot(self._columns)
        return distances.astype(np.intp)

    def _rank(self, costs: Integers) -> Iterator[tuple[int, int, int, int]]:
        """The cheapest pattern for each cue, and its cost; then the same under another label."""
        best, others = costs.argmin(1), costs.copy()
        np.putmask(others, self._owned.take(self._owners.take(best), 0), _NO_COST)
        rivals = others.argmin(1).tolist()
        for at, row in enumerate(best.tolist()):
            yield row, costs.item(at, row), rivals[at], others.item(at, rivals[at])

    def _weigh(
        self, on: int, off: int, row: int, cost: int, rival: int, hidden: int, lost: int,
        radius: int,
    ) -> int:  # fmt: skip
        """The verdict on one pattern in one view, of which `on` and `off` are the masks."""
        bits, right_edges, edges_below, outline = self._patterns[row]
        known = on | off
        bits &= known
        differs = on ^ bits
        right, below = differs >> self._depth, differs >> self._across
        touching = (differs & right & self._has_right).bit_count() + (differs & below).bit_count()
        contacts = (
            4 * touching
            + (right_edges & differs).bit_count() + (right_edges & right).bit_count()
            + (edges_below & differs).bit_count() + (edges_below & below).bit_count()
        )  # fmt: skip
        # The units of a grey pixel come on in order, so taken together any two pictures would
        # correlate. Each level is therefore summed by itself.
        covariance = cue_variance = variance = count = cue_ink = 0
        for plane in self._planes:
            ours, theirs = on & plane, bits & plane
            seen, ink, other = (known & plane).bit_count(), ours.bit_count(), theirs.bit_count()
            covariance += seen * (ours & theirs).bit_count() - ink * other
            cue_variance += ink * (seen - ink)
            variance += other * (seen - other)
            count += seen
            cue_ink += ink
        missing = (differs & bits).bit_count()
        why: int = verdict.judge((
            cost, rival, count, cue_ink, differs.bit_count(), missing, contacts,
            0 if missing or not differs else self._span(differs),
            covariance if covariance > 0 else 0, cue_variance, variance, count // self._depth,
            outline, self._spreads[row], radius, hidden, lost >= 0, lost if lost > 0 else 0,
            self._neighbours, self._bar,
        ))  # fmt: skip
        return why

    def _span(self, units: int) -> int:
        """The side of the smallest square of pixels around these units."""
        across, columns, rows = self._across, 0, 0
        units >>= ((units & -units).bit_length() - 1) // across * across
        while units:
            columns, units, rows = columns | units & (1 << across) - 1, units >> across, rows + 1
        left, right = (columns & -columns).bit_length() - 1, columns.bit_length() - 1
        return max(rows, right // self._depth - left // self._depth + 1)

    def verdicts(self, explained: Explained, states: Levels, endings: Integers) -> list[Verdict]:
        """The verdict on each cue, given its settled state of +1 and -1."""
        if not self._labels:
            return [Verdict(verdict.EMPTY, None, None, None)] * len(states)
        labels, plain = self._labels, explained.plain
        found: list[Verdict] = []
        for (why, best, rival, distance, move), state, ending in zip(
            explained.findings, _packed(states > ZERO), endings.tolist(), strict=True
        ):
            sure, why = why >= verdict.SURE, why % verdict.SURE
            settled, ending = (None, ending) if ending else self._homes.get(state, _NO_HOME)
            if why < verdict.BLANK and not ending and settled == labels[best]:
                found.append(Verdict(why, settled, settled, distance, sure, move))
                continue
            at, why = len(found), verdict.refusal(why, ending)
            row = int(plain[at].argmin())
            if why == verdict.RIVAL:
                row = rival if settled == labels[best] else best
            found.append(Verdict(why, settled, labels[row], plain.item(at, row)))
        return found


def _masks(signs: Levels) -> Iterator[int]:
    """For each row in turn, its units that are on, and then those that are off."""
    return _integers(signs[:, None] == _ON_AND_OFF)


def _integers(rows: NDArray[np.bool_]) -> Iterator[int]:
    """Each row as an integer, in which unit i is bit i."""
    return map(int.from_bytes, _packed(rows), _LOW_FIRST)


def _packed(rows: NDArray[np.bool_]) -> tuple[bytes, ...]:
    """Each row as bytes, with a bit for each unit."""
    packed = np.packbits(rows, -1, "little")
    size = packed.shape[-1]
    return struct.unpack(f"{size}s" * (packed.size // size), packed.tobytes())
