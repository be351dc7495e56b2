"""The on-board API: a flashed model, together with what the board has learnt since."""

import gc

from . import heap

with heap.Packed():
    from .network.recall import Recaller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .common.learnt_file import Lesson
    from .common.model_data import ModelData
    from .network.cues import Cue


class Memory(Recaller):
    """`Memory.load("model.hop").recall(bits)`. Whatever it refuses is a ValueError.

    The code for learning is imported on first use, as a large model leaves little heap.
    """

    def __init__(self, path: str, wiring: str, listening: bool = False, commands: str = "") -> None:
        """`listening` leaves heap for `serve`'s listener, and `commands` names its modules."""
        self._filler: object = None
        self.path = ""  # of the lessons
        self.in_use = False  # whether that file holds lessons for this model
        self.other_files: list[str] = []  # of lessons that are kept but not in use
        self.warning: str | None = None  # why none of those is in use
        self.learnt = 0  # how many patterns were learnt here. They come last
        self.amended = False  # whether anything has been learnt or forgotten
        self.wiring_short = 0  # how much more heap the wiring needs than the model leaves
        self.flashed: ModelData  # the model as its file has it
        self.capacity = self.label_room = 0  # for patterns in all, and for more short labels
        self.more = False  # whether a reset would make room for more
        self.free = self.line = self.homes = 0  # these four are as in the heap plan
        self.roomy = False
        with heap.Packed():
            if names := heap.load("opening").open_model(self, path, wiring, listening, False):
                heap.unload()
                heap.rehearse((names + commands).split())
                heap.load("opening").open_model(self, path, wiring, listening, True)
            heap.unload("opening", "model_file", "heap_plan")
            super().__init__(self.flashed, self.homes)
        heap.unload("reach")

    @classmethod
    def load(cls, path: str = "model.hop", wiring: str = "wiring.json") -> "Memory":
        """Open a model, and the lessons beside it, leaving heap for the parts in `wiring`."""
        memory = cls(path, wiring)
        memory.resume()
        memory.tidy()
        return memory

    def resume(self) -> None:
        """Apply the lessons. Take any other large buffer first, as this leaves small objects."""
        if self.in_use or self.flashed.version == 1:
            heap.load("opening").resume(self)
            heap.unload("opening")
            self._repack(False, self.learnt)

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
            names = ["upright"] if self.model.upright else ["views", "bands", "moves"]
            names += ["blots", "orders"] + ["votes"] * self.model.traits.dense
            heap.preload(["network." + name for name in names])
            self._filler = heap.fill_holes()
        except MemoryError:  # the user's own program has left only small holes
            pass

    def _change(self, how: str, *arguments: object) -> bool:
        self._filler, before = None, self.model
        roomy = self.roomy and heap.has_room()
        try:
            if not roomy:
                heap.unload()
                if gc.mem_free() < heap.working // 3:  # the user's own program has taken it
                    raise MemoryError
            return getattr(heap.load("learning"), how)(self, *arguments)
        except MemoryError:
            raise ValueError("the board is out of memory, so nothing was changed")
        finally:
            if self.model is not before:
                self._repack(roomy, 1)
            self.tidy()

    def _repack(self, roomy: bool, new_labels: int) -> None:
        """Finish a change. What it has made lies among its code, and would split a small heap."""
        try:
            if roomy:
                self.study(self.model)
                return self.gather(self.model)
            heap.unload("learning")
            self.study(self.model)
            heap.unload("reach")
            heap.move_down(self.model.names, new_labels)
            with heap.Packed():
                self.gather(self.model.amended() if self.amended else self.flashed)
        except MemoryError:  # the user's own program has taken the heap, but the change stands
            pass
