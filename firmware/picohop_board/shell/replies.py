"""A recall's result as fields for programs and as lines for people."""

from json import dumps

from micropython import const

from ..common import verdict
from . import drawing
from .protocol import READY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.model_data import ModelData
    from ..network.cues import Cue
    from ..network.recall import Result
    from .protocol import Lines, Reply

_SHORT = const(900)  # bytes of a grid that is quicker made in one piece

# Written out because json.dumps, and a string for each row, would take longer than the recall.
MEMBERS = (
    ', "outcome":%s,"label":%s,"nearest":%s,"settled":%s,"distance":%s,"sure":%s,"explanation":%s,'
    '"moved":[%s,%s],"flips":%s,"sweeps":%s,"energy":%s,"us":%s,"reason":%s'
)
GRID = b',"grid":["'


def describe(cue: "Cue", result: "Result", us: int, model: "ModelData") -> "Reply":
    """The fields, and the cue drawn beside the answer with the verdict under them."""
    (outcome, label, nearest, settled, distance, flips, sweeps, energy, why, state,
     sure, explanation, moved) = result  # fmt: skip
    reason, named = verdict.sentence(why, settled, nearest, distance, sure, moved), dumps(nearest)
    # The sentences need no escaping but for the labels in them, and most labels need none.
    safe = '"%s"' % reason if label and "\\" not in named else dumps(reason)
    members = MEMBERS % (
        '"%s"' % outcome, named if label else "null", named, named if label else dumps(settled),
        distance if nearest else "null", "true" if sure else "false",
        '"%s"' % explanation if label else "null", moved[0], moved[1],
        flips, sweeps, energy, us, safe,
    )  # fmt: skip
    head, units, height = members.encode() + GRID, model.units, model.height
    if units + 3 * height < _SHORT:
        ready: object = (head, drawing.marks(state, 0, units, units // height), b'"]')
    else:
        ready = drawing.quoted(state, model, head, b'"]')
    return {READY: ready}, _lines(cue, result, reason, us, model)


def _lines(cue: "Cue", result: "Result", reason: str, us: int, model: "ModelData") -> "Lines":
    yield from drawing.lines(cue, model, result.state)
    counts = result.flips, result.sweeps, result.energy, us
    yield reason + " (flips %d, sweeps %d, energy %d, %d us)" % counts
