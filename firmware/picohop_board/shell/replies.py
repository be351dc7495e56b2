"""A recall's result as fields for programs and as lines for people."""

from json import dumps

from ..common import verdict
from . import drawing
from .protocol import READY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.model_data import ModelData
    from ..network.cues import Cue
    from ..network.recall import Result
    from .protocol import Lines, Reply

# Written out because json.dumps, and a string for each row, would take longer than the recall.
MEMBERS = (
    ', "outcome":{3},"label":{4},"nearest":{1},"settled":{0},"distance":{2},'
    '"sure":{5},"explanation":{6},"moved":[{7},{8}],'
    '"flips":{9},"sweeps":{10},"energy":{11},"us":{12},"reason":'
)
GRID = b',"grid":["'


def describe(cue: "Cue", result: "Result", us: int, model: "ModelData") -> "Reply":
    """The fields, and the cue drawn beside the answer with the verdict under them."""
    (outcome, label, nearest, settled, distance, flips, sweeps, energy, why, state,
     sure, explanation, moved) = result  # fmt: skip
    reason, named = verdict.sentence(why, settled, nearest, distance, sure, moved), dumps(nearest)
    members = MEMBERS.format(
        named if label else dumps(settled), named, distance if nearest else "null",
        '"%s"' % outcome, named if label else "null", "true" if sure else "false",
        '"%s"' % explanation if label else "null", moved[0], moved[1], flips, sweeps, energy, us,
    )  # fmt: skip
    # The sentences need no escaping but for the labels in them, and most labels need none.
    members += '"%s"' % reason if label and "\\" not in named else dumps(reason)
    ready = drawing.quoted(state, model, members.encode() + GRID, b'"]')
    return {READY: ready}, _lines(cue, result, reason, us, model)


def _lines(cue: "Cue", result: "Result", reason: str, us: int, model: "ModelData") -> "Lines":
    yield from drawing.lines(cue, model, result.state)
    counts = result.flips, result.sweeps, result.energy, us
    yield reason + " (flips %d, sweeps %d, energy %d, %d us)" % counts
