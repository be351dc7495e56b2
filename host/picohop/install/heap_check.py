"""Refusing what a board has no heap for, with a way out that would fit."""

from dataclasses import dataclass, replace
from typing import Any

from picohop.errors import PicohopError, counted
from picohop.model import Model, heap_budget


@dataclass(frozen=True)
class Load:
    """Everything that takes a share of a board's heap."""

    model: Model
    wiring: dict[str, Any] | None
    learnt: int
    source: bool
    """Whether the board must compile the firmware itself."""

    def needed(self, rule: str | None = None) -> int:
        """The least free heap that runs it, by the model's rule or by another."""
        return heap_budget.heap_needed(
            self.model, wiring=self.wiring, learnt=self.learnt, source=self.source, rule=rule
        )

    def needs_lean(self, free: int) -> bool:
        """Whether it runs in `free` bytes only if the firmware is lean."""
        setting: Any = {"wiring": self.wiring, "learnt": self.learnt, "source": self.source}
        return heap_budget.needs_lean(self.model, free, **setting)

    def boards(self) -> list[str]:
        """The stock boards that can run it."""
        return [board for board, free in heap_budget.FREE_HEAP.items() if self.needed() <= free]

    def check(
        self, free: int, board: str, *, compiling: str, forgetting: str, elsewhere: str = ""
    ) -> None:
        """Refuse unless it runs in `free` bytes.

        The keywords are the caller's advice on compiling, on forgetting, and on other boards.
        """
        if self.needed() <= free:
            return
        without = {
            compiling: replace(self, source=False).needed(),
            forgetting: replace(self, learnt=0).needed(),
            "give --no-wiring": replace(self, wiring=None).needed(),
            "train with --rule dense": self.needed("dense"),
        }
        ways = [way for way, needed in without.items() if needed <= free]
        ways = ways or ["store fewer patterns, or use a smaller --shape or fewer --levels"]
        raise PicohopError(
            f"{self._parts()} need {self.needed():,} bytes of heap, and {board} has {free:,}: "
            + ", or ".join(filter(None, [*ways, elsewhere]))
        )

    def _parts(self) -> str:
        model = self.model
        sizes = f"{counted(model.units, 'unit')}, {counted(len(model.labels), 'pattern')}"
        parts = [f"the model ({sizes}, {model.rule})"]
        parts += ["the wiring"] * bool(self.wiring)
        parts += [counted(self.learnt, "learnt pattern")] * bool(self.learnt)
        return f"{', '.join(parts)} and the firmware{' as source' * self.source}"
