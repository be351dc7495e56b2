"""`list`, `show`, `pull` and `weights`: looking inside the memory."""

from json import dumps

from micropython import const

from ...common.model_data import pattern
from ...network.state import zeros
from .. import drawing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ...common.model_data import ModelData
    from ...memory import Memory
    from ..protocol import Lines, Reply, Session
    from ..words import Words

_SMALL = const(64)  # units: past this a table of weights is no use to a reader
_BATCH = const(256)  # labels whose examples are counted in one pass over the patterns


def list_labels(session: "Session", words: "Words") -> "Reply":
    memory = session.need_memory()
    return {"labels": memory.model.names}, _listed(memory)


def _listed(memory: "Memory") -> "Lines":
    model, labels = memory.model, memory.model.names
    first_learnt = model.count - memory.learnt
    for first in range(0, len(labels), _BATCH):
        counts, learnt = zeros("H", _BATCH), bytearray(_BATCH)
        for row, owner in enumerate(model.owners):
            if first <= owner < first + _BATCH:
                counts[owner - first] += 1
                learnt[owner - first] |= row >= first_learnt
        for at in range(min(_BATCH, len(labels) - first)):
            notes = ["%d examples" % counts[at]] * (counts[at] > 1) + ["learnt here"] * learnt[at]
            yield "- " + labels[first + at] + (" (%s)" % ", ".join(notes) if notes else "")
    if not labels:
        yield "Nothing is stored yet: type learn LABEL."


def show(session: "Session", words: "Words") -> "Reply":
    """Draw the first pattern with a label."""
    model, label = session.need_memory().model, words.text()
    if label not in model.names:
        raise ValueError("no pattern has that label: `list` shows the labels")
    owner = model.names.index(label)
    rows = (row for row, place in enumerate(model.owners) if place == owner)
    bits, examples = pattern(model, next(rows)), 1 + sum(1 for _ in rows)
    title = "Pattern %s%s:" % (label, ", the first of %d" % examples if examples > 1 else "")
    fields = {"label": label, "examples": examples, "grid": drawing.quoted(bits, model)}
    return fields, (line for part in ((title,), drawing.lines(bits, model)) for line in part)


def pull(session: "Session", words: "Words") -> "Reply":
    """Every pattern learnt on this board; for people, as pattern text."""
    memory = session.need_memory()
    return {"learnt": _pulled_json(memory)}, _pulled_text(memory)


def _learnt(memory: "Memory") -> "Iterator[tuple[str, bytes]]":
    return ((label, bits) for label, bits in memory.lessons() if bits)


def _pulled_json(memory: "Memory") -> "Iterator[bytes | bytearray]":
    for number, (label, bits) in enumerate(_learnt(memory)):
        head = '%s{"label": %s, "grid": ["' % (", " if number else "", dumps(label))
        yield from drawing.quoted(bits, memory.model, head.encode(), b'"]}')


def _pulled_text(memory: "Memory") -> "Lines":
    label = None
    for label, bits in _learnt(memory):
        yield "> " + label
        for y in range(memory.height):
            yield from drawing.row(bits, memory.model, y, 1)
            yield ""
        yield ""
    if label is None:
        yield "Nothing has been learnt on this board."


def weights(session: "Session", words: "Words") -> "Reply":
    model = session.need_memory().model
    if model.traits.dense:
        raise ValueError("the dense rule keeps patterns, not weights: train with another --rule")
    if model.units > _SMALL:
        raise ValueError("this shows up to %d units: use model.weights on a computer" % _SMALL)
    units, numbers = model.units, range(1, model.units + 1)
    if session.tag is None:
        session.item("weights", None, _columns("", numbers))
    for i in range(units):
        if model.weights:
            row = [(model.weights[i * units + column] ^ 128) - 128 for column in model.columns]
        else:
            row = [_hebb_weight(model, i, j) for j in range(units)]
        session.item("weights", row, _columns("%d:" % (i + 1), row))
    fields = {"thresholds": list(model.thresholds) or [0] * units}
    fields["gains"] = list(model.gains) or [0] * units
    return fields, ["The %s: %s" % item for item in fields.items() if any(item[1])]


def _hebb_weight(model: "ModelData", i: int, j: int) -> int:
    total = 0
    for start in range(0, len(model.patterns) if i != j else 0, model.stride):
        one, other = (model.patterns[start + (k >> 3)] >> 7 - (k & 7) for k in (i, j))
        total += -1 if (one ^ other) & 1 else 1
    return total


def _columns(title: str, numbers: "Any") -> str:
    return "%3s" % title + " %4d" * len(numbers) % tuple(numbers)
