"""What a recall returns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from picohop.errors import counted
from picohop.network.judge import Verdict
from picohop.network.mixtures import Mixture, Stored
from picohop.notebook import gallery
from picohop.patterns.coding import Levels
from picohop_board.common import verdict


class Start(NamedTuple):
    """What the network starts from, which is not always the cue as it was given."""

    levels: Levels
    change: str
    """What was done to the cue, such as `moved 1 up`. It is empty if nothing was."""


def moved_back(down: int, right: int) -> str:
    """The move that undoes this one, in words."""
    ways = (down, "up" if down > 0 else "down"), (right, "left" if right > 0 else "right")
    steps = " and ".join(f"{abs(pixels)} {way}" for pixels, way in ways if pixels)
    return steps and f"moved {steps}"


class Recaller(Protocol):
    """The `Model` that gave a result. It is asked for whatever a plain recall does not need."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def stored(self) -> Stored: ...

    def start(self, levels: NDArray[Any], *, clamp: bool, radius: int | None) -> Start: ...


Origin = tuple[Recaller, Levels, bool, int | None]
"""The model, and the cues, `clamp` and `radius` that it was given."""


@dataclass(eq=False, repr=False)
class Result:
    """The answer to one cue."""

    state: NDArray[np.int32]
    """The units as they settled, +1 or -1, in the shape that the cue had."""
    flips: int
    sweeps: int
    energy: int
    rows: int
    why: int
    settled: str | None
    """The label of the stored pattern that it settled on (or on the inverse of), trusted or not."""
    nearest: str | None
    """The label recalled; failing that, the one nearest the cue; if ambiguous, the rival."""
    distance: int | None
    """From the cue, moved back if it was off its place, to `nearest`, in known units."""
    sure: bool
    """Whether there is a label, and it is safe to act on."""
    moved: tuple[int, int]
    """How many pixels down and right of its pattern the cue was."""
    _origin: Origin
    _index: int

    @property
    def outcome(self) -> str:
        """recalled, blank, unsettled, spurious, unknown or ambiguous."""
        return str(verdict.OUTCOMES[self.why])

    @property
    def label(self) -> str | None:
        """The answer, or None unless the outcome is `recalled`."""
        return self.settled if self.why < verdict.BLANK else None

    @property
    def reason(self) -> str:
        """The verdict in words."""
        names = self.settled, self.nearest
        return verdict.sentence(self.why, *names, self.distance, self.sure, self.moved)

    @property
    def explanation(self) -> str | None:
        """With a label: exact, noise, move, part, blot, change or variety."""
        word: str | None = verdict.explanation(self.why, self.distance or 0, any(self.moved))
        return word

    @property
    def grid(self) -> list[str]:
        """The state as rows of `#` and `.`."""
        text = (self.state > 0).tobytes().translate(b".#" * 128).decode()
        width = len(text) // self.rows
        return [text[start : start + width] for start in range(0, len(text), width)]

    @property
    def overlaps(self) -> NDArray[np.float64]:
        """With each of the model's patterns: 1 if the state is that pattern, and -1 if inverted."""
        return self._origin[0].stored.overlaps(self.state.ravel())

    @property
    def mixture(self) -> Mixture | None:
        """The patterns that the state is a blend of, if it is one."""
        return self._origin[0].stored.mixture(self.state.ravel())

    def __repr__(self) -> str:
        if self.label is not None:
            what = f" {self.label!r}{'' if self.sure else ' (a guess)'}, distance {self.distance}"
        else:
            what = f", {self.mixture or f'nearest {self.nearest!r}'}"
        cost = f"{counted(self.flips, 'flip')} in {counted(self.sweeps, 'sweep')}"
        return f"<Result {self.outcome}{what}: {cost}, energy {self.energy}>"

    def _repr_html_(self) -> str:
        model, cues, clamp, radius = self._origin
        start = model.start(cues[self._index], clamp=clamp, radius=radius)
        grids = {"cue": cues[self._index]}
        grids |= {start.change: start.levels} if start.change else {}
        grids["ended on"] = 100 * self.state.ravel()
        title = self.reason + (f" It is a {mixture}." if (mixture := self.mixture) else "")
        return gallery(title, np.array(list(grids.values())), list(grids), model.shape)

    def fields(self) -> dict[str, object]:
        """The result as JSON has it, here and in a board's reply."""
        return {name: getattr(self, name) for name in _FIELDS} | {"moved": list(self.moved)}


_FIELDS = (
    "outcome", "label", "nearest", "settled", "distance", "sure", "explanation", "moved",
    "flips", "sweeps", "energy", "reason", "grid",
)  # fmt: skip


@dataclass(eq=False, repr=False)
class Results:
    """The answers to many cues: a column for each field, and a `Result` for each index."""

    states: NDArray[np.int32]
    flips: NDArray[np.intp]
    sweeps: NDArray[np.intp]
    energies: NDArray[np.int64]
    verdicts: list[Verdict]
    rows: int
    _origin: Origin

    @property
    def outcomes(self) -> list[str]:
        return [verdict.OUTCOMES[each.why] for each in self.verdicts]

    @property
    def labels(self) -> list[str | None]:
        return [each.settled if each.why < verdict.BLANK else None for each in self.verdicts]

    @property
    def distances(self) -> list[int | None]:
        return [each.distance for each in self.verdicts]

    @property
    def sure(self) -> NDArray[np.bool_]:
        return np.array([each.sure for each in self.verdicts], bool)

    @property
    def overlaps(self) -> NDArray[np.float64]:
        """A row for each cue, and a column for each of the model's patterns."""
        model, cues, *_ = self._origin
        return model.stored.overlaps(self.states.reshape(cues.shape))

    def __repr__(self) -> str:
        counts = (f", {n:,} {outcome}" for outcome, n in Counter(self.outcomes).most_common())
        return f"<Results of {counted(len(self), 'cue')}{''.join(counts)}>"

    def __len__(self) -> int:
        return len(self.verdicts)

    def __getitem__(self, index: int) -> Result:
        flips, sweeps = self.flips.item(index), self.sweeps.item(index)
        return Result(
            self.states[index],
            flips,
            sweeps,
            self.energies.item(index),
            self.rows,
            *self.verdicts[index],
            self._origin,
            index,
        )

    def __iter__(self) -> Iterator[Result]:
        return map(self.__getitem__, range(len(self)))
