"""The table of right, wrong and sure labels that `train` and `inspect` print."""

from collections.abc import Sequence

from picohop.cli._output import percent, table
from picohop.model import Model
from picohop.training.real_cues import Marks
from picohop_board.common import verdict, views

HEADINGS = ("right label", "wrong label", "sure and right", "sure and wrong")


def marks_table(first: str, marks: Sequence[Marks]) -> str:
    """A row for each. `first` heads the column of their kinds."""
    rows = [[each.kind, *map(percent, each[2:])] for each in marks]
    return table([first, *HEADINGS], rows, "<>>>>")


def moves(model: Model) -> str:
    """A sentence on how far off its place a cue may be, or why it may not."""
    if model.upright:
        return "A cue may be anywhere: it is centred and stood upright first."
    if model.reach:
        return f"A cue may be up to {model.reach} pixel{'s' * (model.reach > 1)} off its place."
    if model.shift is not None:
        why = "the model's shift is 0"
        if model.rule == "prototypes":
            why = "--shift 0 was given, or moves did not help the held-out examples"
    elif not model.auto:
        why = "the rule was named, and --shift was not given"
    elif views.reach(verdict.NONE, model.width, model.height):
        why = "some labels differ only by their place"
    else:
        why = "the grid is too small"
    return f"Cues are not moved, because {why}."
