"""`trace`."""

from .recall import recall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..protocol import Reply, Session
    from ..words import Words


def trace(session: "Session", words: "Words") -> "Reply":
    """Recall, with a row for each visit: sweep, unit, field, new state, energy."""
    heading = ["sweep   unit    field  state   energy\r\n"]

    def watch(sweep: int, unit: int, field: int, state: int, energy: int) -> None:
        decimal = "%s%d.%02d" % ("-" * (field < 0), abs(field) // 100, abs(field) % 100)
        shown = decimal.rstrip("0").rstrip(".")
        line = "%5d %6d %8s %+6d %8d" % (sweep, unit, shown, state, energy)
        value = [sweep, unit, field, state, energy]
        session.item("steps", value, heading.pop() + line if heading else line)

    fields, lines = recall(session, words, watch)
    if heading:
        fields["steps"] = []
    return fields, lines
