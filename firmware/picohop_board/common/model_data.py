"""A model in the board's own terms: flat buffers that the kernels index directly."""

from array import array

from .rules import TRAITS
from .verdict import NONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each pattern's flags.
FIRM = 1  # no unit of it would change, whatever the cue and the tie rule
COPY = 2  # a copy of another pattern, which is no example of its label's spread
REPEATS_SHIFT = 2  # the bits from here up count its repeats that were dropped
MOST_REPEATS = 63

# How a board holds a weight matrix: all of it, the half up to the diagonal, or none.
WHOLE, FOLDED, SKIPPED = range(3)


class ModelData:
    """What a model file holds. Patterns are rows of bits, high bit first, `stride` bytes apart."""

    def __init__(self, rule: str, width: int, height: int, levels: int = 1) -> None:
        self.rule = rule
        self.traits = TRAITS[rule]
        self.auto = False  # whether the trainer chose the rule, not the user
        self.width = width
        self.height = height
        self.levels = levels
        self.units = width * height * levels
        self.stride = (self.units + 31) // 32 * 4
        self.tie = "keep"
        self.radius = NONE
        self.shift = NONE  # how far the user lets a cue be moved
        self.upright = False  # whether each cue is first centred and straightened
        self.span = (0.0, 0.0)  # the range that grey values are cut from; empty if there were none
        self.version = 0  # of its file
        self.crc = 0  # what tells it from other models: its file's checksum, or that of `ancestor`
        self.ancestor = 0  # the checksum of the older file that it was converted from, if any
        self.count = 0  # of its patterns
        self.names: list[str] = []
        self.spreads: Any = array("H")  # one for each name
        self.owners: Any = array("H")  # for each pattern, its place in `names`
        self.flags: Any = bytearray()
        self.patterns: Any = bytearray()
        self.buffers: Any = ()  # of which those four are views, after `reserve`
        # These four are empty when the network runs from its patterns alone.
        self.weights = bytearray()
        self.folded = False  # whether `weights` holds each row only as far as the diagonal
        self.columns: Any = ()  # where each unit is in a row, once the board has arranged them
        self.thresholds = array("i")
        self.order = array("H")
        self.gains = array("h")  # only under sweep

    def reserve(self, capacity: int, labels: int) -> None:
        """Take the buffers for so many patterns and labels. `resize` uses the start of each."""
        self.buffers = (
            bytearray(capacity * self.stride), array("H", range(capacity)), bytearray(capacity),
            array("H", range(labels)),
        )  # fmt: skip
        self.names = [""] * labels
        del self.names[:]  # deleting a slice leaves a list its room, so it will not be moved

    def resize(self, count: int, names: int) -> None:
        patterns, owners, flags, spreads = (memoryview(buffer) for buffer in self.buffers)
        self.count, self.patterns = count, patterns[: count * self.stride]
        self.owners, self.flags, self.spreads = owners[:count], flags[:count], spreads[:names]

    def amended(self) -> "ModelData":
        """The model as lessons leave it: the same buffers of patterns, with no weights.

        Hebb stays Hebb if the user named that rule. Anything else becomes a dense memory.
        """
        hebb = self.traits.hebbian and not self.auto
        rule = self.rule if hebb or self.traits.dense else "dense"
        model = ModelData(rule, self.width, self.height, self.levels)
        for name in ("tie", "radius", "span", "shift", "upright", "names", "buffers"):
            setattr(model, name, getattr(self, name))
        model.auto = not hebb  # so a dense memory may move its cues
        model.resize(self.count, len(self.names))
        return model


def pattern(model: ModelData, row: int) -> bytes:
    """A stored pattern, packed like a cue."""
    start = row * model.stride
    return bytes(model.patterns[start : start + (model.units + 7) // 8])


def clear_padding(row: "bytes | bytearray", units: int) -> bool:
    """Whether every bit after the first `units` is zero."""
    whole = units >> 3
    return whole == len(row) or not (row[whole] & 0xFF >> (units & 7) or any(row[whole + 1 :]))


def label_of(model: ModelData, bits: bytes) -> "str | None":
    """The label under which `model` holds this picture, if it does."""
    patterns = model.buffers[0] if model.buffers else model.patterns  # a view cannot be searched
    stride, end = model.stride, len(model.patterns)
    at = patterns.find(bits, 0, end)
    while at > 0 and at % stride:  # that match lies across two rows
        at = patterns.find(bits, at - at % stride + stride, end)
    return None if at < 0 else model.names[model.owners[at // stride]]
