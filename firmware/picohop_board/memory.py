"""The on-board API: a flashed model, together with what the board has learnt since."""

import gc
import os
import sys

from . import heap

with heap.Packed():
    from .network.recall import Recaller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .common.learnt_file import Lesson
    from .network.cues import Cue


class Memory(Recaller):
    """`Memory.load("model.hop").recall(bits)`. Whatever it refuses is a ValueError.

    The code for learning is imported on first use, as a large model leaves little heap.
    """

    def __init__(self, path: str, wiring: str, listening: bool = False) -> None:
        """`listening` leaves heap for `serve`'s listener too."""
        self._filler: object = None
        self.path = (path[:-4] if path.endswith(".hop") else path) + ".learnt"  # of the lessons
        self.in_use = False  # whether that file holds lessons for this model
        self.other_files: list[str] = []  # of lessons that are kept but not in use
        self.warning: str | None = None  # why none of those is in use
        self.learnt = 0  # how many patterns were learnt here. They come last
        self.amended = False  # whether anything has been learnt or forgotten
        self.wiring_short = 0  # how much more heap the wiring needs than the model leaves
        try:
            with heap.Packed(), open(path, "rb") as file:
                reader = heap.load("common.model_file").Reader(file)
                plan = self._plan(reader, wiring, listening)
                self.flashed = reader.read(plan.capacity, plan.labels, plan.layout)
        except ValueError as error:
            raise ValueError("%s: %s" % (path, error))
        self.capacity, self.line, self.more = plan.capacity, plan.line, plan.more
        self.label_room = plan.labels - reader.names  # for short labels: see `learning`
        homes, heap.working = plan.homes, plan.working
        del reader, plan
        heap.unload()
        super().__init__(self.flashed, homes)
        if self.in_use or self.flashed.version == 1:
            heap.load("learning").resume(self)
        heap.unload()
        self.tidy()

    @classmethod
    def load(cls, path: str = "model.hop", wiring: str = "wiring.json") -> "Memory":
        """Open a model, and the lessons beside it, leaving heap for the parts in `wiring`."""
        return cls(path, wiring)

    def _plan(self, reader: "Any", wiring: str, listening: bool) -> "Any":
        """The heap plan for the heap that there is. The model comes first, then the wiring."""
        source, scale = __file__.endswith(".py"), 2 if sys.maxsize >> 31 else 1
        planner = heap.load("common.heap_plan")
        gc.collect()
        free = gc.mem_free() + planner.LOADED[source] + heap.LOW_HOLE
        sizes = reader.model, reader.matrix, reader.names, reader.text_size
        folder, _, name = self.path.rpartition("/")
        names = [each for each in (os.listdir(folder) if folder else os.listdir()) if name in each]
        learnt = heap.load("lessons").choose_file(self, reader.model, names) if names else 0

        def plan(learnt: int, wired: int) -> "Any":
            return planner.plan(free, *(sizes + (learnt, wired, source, scale)))

        if (short := plan(0, 0).needed - free) > 0:
            raise ValueError(
                "it is %d bytes too big for this board's heap: make it smaller" % short
            )
        try:
            import json

            with open(wiring) as file:
                parts = json.load(file)
            parts["output"] = parts.get("output", []) + [{"kind": "function"}] * listening
            wired = planner.wiring_cost(parts, reader.model, source)
            del parts
        except Exception:  # whoever opens the wiring will say what is wrong with it
            wired = 0
        self.wiring_short = max(0, plan(0, wired).needed - free)
        heap.unload()
        return plan(learnt, 0 if self.wiring_short else wired)

    @property
    def labels(self) -> list[str]:
        return list(self.model.names)

    @property
    def room(self) -> int:
        """How many more patterns can be learnt. A new label of over 15 bytes may use up three."""
        return max(0, min(self.capacity - self.model.count, self.label_room - 2))

    def lessons(self) -> "Iterator[Lesson]":
        """What has been learnt and forgotten here, read from its file."""
        return heap.load("lessons").read(self)

    def learn(self, label: str, cue: "Cue") -> bool:
        """Store a pattern for good. False if it was stored under that label already."""
        return self._change("learn", label, cue)

    def forget(self, label: str) -> None:
        """Drop every pattern with this label, learnt or flashed."""
        self._change("forget", label)

    def tidy(self) -> None:
        """Keep allocation quick. Worth calling once more after your own imports."""
        self._filler = None
        try:
            if heap.has_room():  # so that no recall has to wait for its code
                heap.load("network.upright" if self.model.upright else "network.views")
            self._filler = heap.fill_holes()
        except MemoryError:  # the user's own program has left only small holes
            pass

    def _change(self, how: str, *arguments: object) -> bool:
        self._filler = None
        try:
            if not heap.has_room():
                heap.unload()
                if gc.mem_free() < heap.working // 3:  # the user's own program has taken it
                    raise MemoryError
            return getattr(heap.load("learning"), how)(self, *arguments)
        except MemoryError:
            raise ValueError("the board is out of memory, so nothing was changed")
        finally:
            self.tidy()
