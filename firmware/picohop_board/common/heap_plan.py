"""One plan of a board's heap, which the board follows and the host asks before it flashes.

The board takes its large buffers once, at start, and leaves enough free for the largest request.
The figures are bytes on a 32-bit chip, and `tests/heap` holds the firmware to them.
"""

from collections import namedtuple

from . import limits
from .model_data import FOLDED, SKIPPED, WHOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .model_data import ModelData

Plan = namedtuple(
    "Plan", ("needed", "capacity", "labels", "layout", "homes", "line", "working", "more", "roomy")
)
"""needed: the least heap that runs the model. capacity, labels: how many its buffers hold.
layout: how its matrix is held. homes: how many patterns have their fields stored.
line: the longest request. working: what must stay free for requests.
more: whether the heap has room for patterns beyond `capacity`.
roomy: whether much more than `working` stays free."""

# Where there are two figures, the second is for firmware that the board compiles from source.
LOADED = (61_600, 67_400)
"""The firmware that is in the heap when the board makes its plan. The board measures this."""
_SETTLED = (3_450, 9_000)  # an engine, small objects, and the names in code that comes and goes
_WORKING = (15_900, 28_200)  # the largest command's code and objects, and holes too small to use
_MARGIN = (2_000, 8_000)  # on 32 and on 64 bits. A model from version 1 was sized without it
_SECOND_ENGINE = 4_000  # beside a matrix: for what it learns, and under Hebb for greys too
_FOLDED_LOOP = 3_200
_READY_STATES = 2_048  # see Recaller

_STATION = (11_500, 16_000)
PARTS = {
    "buttons": (3_000, 12, 0),
    "matrix": (4_500, 12, 0),
    "cursor": (5_500, 4, 0),
    "analogue": (9_500, 48, 0),
    "amg8833": (9_500, 48, 0),
    "function": (10_000, 48, 0),
    "ssd1306": (6_500, 1, 0),
    "sh1106": (6_500, 1, 0),
    "max7219": (4_500, 1, 6),
    "ws2812": (5_000, 28, 8),
}
"""What each kind of part takes: in any case, for each of the model's pixels, and for each LED."""
OUTPUTS = {"pin": 2_000, "servo": 2_500, "buzzer": 2_000, "uart": 2_500, "function": 2_000}
"""The code of each kind of output, however many there are. A user's own code is not counted."""
_ANY_OUTPUT, _EACH_OUTPUT = 4_500, 500

_LABEL = 32  # with up to 15 bytes of text
_MORE_LABELS = 16  # than there are patterns to learn, since a long label counts as up to three
_MOST_LEARNT = 400  # from one start to the next, so that uploads and a user's own program have heap
_MOST_FOR_LEARNING = 64_000
_LEAST_FOR_LEARNING = 8_000  # kept back from the tables that only make recall quicker
_FOR_SPEED = 32_000  # so that all of recall's code can stay loaded, and the holes be filled
_ROOMY = 20_000  # of that
_WOBBLE = 1_000  # the free heap differs a little from one start to the next


def plan(
    free: int, model: "ModelData", matrix: bool, names: int, text_size: int, learnt: int = 0,
    wired: int = 0, source: bool = False, scale: int = 1,
) -> Plan:  # fmt: skip
    """How to run a model in `free` bytes, counted before anything is imported.

    `matrix` says whether its file has one. It has `names` labels of `text_size` bytes in all, and
    `learnt` patterns have been learnt since. `wired` is the `wiring_cost`. On a 64-bit port `scale`
    is 2: its objects are twice the size, and its buffers the same.
    """
    units, count, stride = model.units, model.count, model.stride
    line = max(1024, 2 * units) + 160  # a piece of an upload, or a cue as levels
    working = scale * _WORKING[source] + 10 * stride
    each, label = stride + 7, 2 + scale * (4 + _LABEL)
    needed = LOADED[source] + working + line + 6 * units + 8 * stride + count * each
    needed += scale * (_SETTLED[source] + wired + text_size) + (names + _MORE_LABELS) * label
    needed += 0 if model.ancestor else _MARGIN[scale - 1]
    if count * (stride + 44) <= _READY_STATES:
        needed += scale * _READY_STATES

    half, tables, home = units * (units + 1) // 2, 24 * units + _SECOND_ENGINE, 4 * units + 4
    tables += _SECOND_ENGINE * model.traits.hebbian
    layout, whole, homes = SKIPPED, units * units + tables, 0
    needed += 6 * units * matrix  # its thresholds and order
    if model.traits.matrix:
        least = min(whole, half + tables + _FOLDED_LOOP)
        layout, needed, whole = FOLDED if least < whole else WHOLE, needed + least, whole - least
    working += scale * wired // 3  # about what a frame, a picture or a calibration makes and drops
    slot = each + label
    spare = free - needed

    # A whole matrix is quicker than half of one, but stored fields matter more.
    kept = learnt * slot + _LEAST_FOR_LEARNING
    if matrix and spare - kept >= whole + min(count, 8) * home:
        layout, spare = WHOLE, spare - whole
    if layout != SKIPPED:
        homes = max(0, min(count, (spare - kept) // home))
        spare -= homes * home
    numbers = min(6 * units, 3072) + 160  # a line for up to 512 greys in decimal
    if numbers > line and spare - kept >= numbers:
        line, spare = numbers, spare - numbers + line

    # Next comes code that stays loaded, but a model with no matrix first gets ample room to learn.
    if layout == SKIPPED:
        kept = learnt * slot + min(_MOST_LEARNT * slot // 2, _MOST_FOR_LEARNING)
    roomy = spare - kept >= scale * _ROOMY
    spare -= max(0, min(spare - kept, scale * _FOR_SPEED))

    room = min(spare // slot, learnt + min(_MOST_LEARNT, _MOST_FOR_LEARNING // slot))
    room = max(0, room, min((spare + _WOBBLE) // slot, learnt))
    most = limits.MAX_PATTERNS
    if model.traits.hebbian and not model.auto:
        most = min(most, limits.MAX_HEBB_BITS // units)
    room = min(room, most - count)
    more = room < min(spare // slot, most - count)
    labels = names + room + _MORE_LABELS
    needed += learnt * slot
    return Plan(needed, count + room, labels, layout, homes, line, working, more, roomy)


def wiring_cost(wiring: "dict[str, Any]", model: "ModelData", source: bool) -> int:
    """What the station and the parts in a wiring take."""
    cost = _STATION[source] + 3 * model.units
    for part in wiring.values():
        if "kind" in part:
            fixed, per_pixel, per_led = PARTS[part["kind"]]
            cost += fixed * (2 + source) // 2 + per_pixel * model.width * model.height
            cost += per_led * part.get("width", 0) * part.get("height", 0)
    if outputs := wiring.get("output"):
        code = _ANY_OUTPUT + sum(OUTPUTS[kind] for kind in {part["kind"] for part in outputs})
        cost += code * (2 + source) // 2
        for part in outputs:
            labels = part.get("label") or part.get("angles") or part.get("tones") or ()
            cost += _EACH_OUTPUT + sum(_LABEL + len(label.encode()) for label in labels)
    return cost
