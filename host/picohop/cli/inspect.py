"""`picohop inspect`: how far a model can be trusted."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click
import numpy as np

from picohop import drawing, load, read_patterns
from picohop.analysis import damage, plotting, report, scoring
from picohop.analysis.report import Report, Standing
from picohop.cli import _options
from picohop.cli._marks import HEADINGS, marks_table, moves
from picohop.cli._output import percent, print_json, progress, table
from picohop.errors import PicohopError, counted
from picohop.model import Model

_MOST_ROWS = 100
_MOST_WEIGHTS = 25
"""Units in a net whose weights are printed."""
_LINE = 100
_FIGURES = ("patterns", "radius", "spread", "distance")


@click.command()
@click.argument("path", metavar="MODEL")
@click.option("--test", multiple=True, metavar="FILE", help="Score the labelled cues in FILE.")
@click.option("--damage", "damaged", is_flag=True, help="Knock out weights and units.")
@click.option("--plot", metavar="FILE", help="Draw the report, as PNG, SVG or PDF.")
@click.option(
    "--cues",
    type=click.IntRange(10, 20_000),
    metavar="COUNT",
    help="Trial cues for each figure.  [default: 1,000, or fewer for a large model]",
)
@_options.seed(help="Picks the trial cues.")
@_options.reading
@_options.as_json
def command(
    path: str, test: tuple[str, ...], damaged: bool, plot: str | None, cues: int | None,
    seed: int, as_json: bool, **reading: Any,
) -> None:  # fmt: skip
    """Report what MODEL holds, what it repairs and confuses, and which boards it fits."""
    if plot:
        plotting.check(plot, [path, *test])
    model = load(path)
    score = None
    rng = np.random.default_rng(seed)
    with progress("Trying the model"):
        if test:
            labelled = read_patterns(test, like=model, **reading)
            if plot:
                plotting.check(plot, labelled.files)  # those inside folders too
            try:
                score = scoring.score(model, labelled)
            except PicohopError as error:
                raise PicohopError(f"{test[0]}: {error}") from None
        found = report.inspect(model, cues, rng)
        losses = damage.measure(model, found.cues, rng) if damaged else None
    if as_json:
        print_json(_fields(found, losses, score))
    else:
        click.echo("\n\n".join(_sections(found, losses, score)))
    if plot:
        with progress(f"Drawing {plot}"):
            from picohop.analysis import plots

            plots.draw_report(plot, found, losses, rng)


def _fields(
    found: Report, losses: list[damage.Loss] | None, score: scoring.Score | None
) -> dict[str, object]:
    model = found.model
    return {
        "rule": model.rule,
        "width": model.width,
        "height": model.height,
        "levels": model.coding.levels,
        "units": model.units,
        "shift": model.reach,
        "upright": model.upright,
        "heap": found.heap,
        "fits": [board for board, fits in found.fits.items() if fits],
        "unstable": list(dict.fromkeys(each.label for each in found.patterns if not each.stable)),
        "patterns": [each._asdict() for each in found.patterns],
        "spreads": {name: far for name, far in model.spreads.items() if far},
        "recall": [rates.fields() for rates in found.recall],
        "real_cues": [marks._asdict() for marks in found.real],
        "junk": [junk._asdict() for junk in found.junk],
        "confusions": [confusion._asdict() for confusion in found.confusions],
        "spurious_share": found.spurious_share,
        "spurious": [
            each._asdict() | {"state": drawing.draw(100 * each.state[None], model.shape)[0]}
            for each in found.spurious
        ],
        "weights": _small_weights(model),
        "damage": losses and [loss._asdict() for loss in losses],
        "test": score and asdict(score) | {"confusions": [c._asdict() for c in score.confusions]},
    }


def _sections(
    found: Report, losses: list[damage.Loss] | None, score: scoring.Score | None
) -> Iterator[str]:
    yield _summary(found)
    yield _labels(found)
    yield _recall(found)
    if found.real:
        yield f"Labels for cues as people and sensors make them:\n{marks_table('cue', found.real)}"
    if found.confusions:
        heading = f"Commonest confusions, at up to {report.CONFUSING:.0%} noise:"
        yield f"{heading}\n{table(['label', 'settled on', 'cues'], found.confusions, '<<>')}"
    yield _spurious(found)
    if weights := _small_weights(found.model):
        yield _weights(found.model, weights)
    if losses:
        yield _damage(losses)
    if score:
        yield _score(score)


def _small_weights(model: Model) -> list[list[int]] | None:
    weights = model.weights if model.units <= _MOST_WEIGHTS else None
    return None if weights is None else weights.tolist()


def _summary(found: Report) -> str:
    model = found.model
    unstable = sum(not each.stable for each in found.patterns)
    levels = f" in {model.coding.levels} levels" * (model.coding.levels > 1)
    fits = ", ".join(f"{board} {'yes' if fits else 'no'}" for board, fits in found.fits.items())
    return (
        f"{counted(len(model.labels), 'pattern')} of {model.width}x{model.height}{levels} "
        f"({model.units:,} units) under {counted(len(model.names), 'label')}, by {model.rule}: "
        f"{f'{unstable:,} not' if unstable else 'all'} stable.\n"
        f"It needs about {found.heap // 1000:,} KB of a board's heap. Fits: {fits}.\n"
        f"{moves(model)}"
    )


def _labels(found: Report) -> str:
    """A row for each label, which gives the worst of its patterns."""
    model = found.model
    groups: dict[str, list[Standing]] = {name: [] for name in model.names}
    for each in found.patterns:
        groups[each.label].append(each)
    which, shown = "Each label", list(groups.values())
    if len(shown) > _MOST_ROWS:
        shown = sorted(shown, key=lambda group: min(map(_strength, group)))[: _MOST_ROWS // 5]
        which = f"The {len(shown)} weakest labels"
    heading = f"{which}, and the radius of flipped units within which recall is guaranteed:"
    rows = [_label_row(group, model.spreads[group[0].label]) for group in shown]
    columns = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    if len(groups) == len(found.patterns):
        columns.remove("patterns")
    sides = "".join(">" if name in _FIGURES else "<" for name in columns)
    return f"{heading}\n{table(columns, [[row[name] for name in columns] for row in rows], sides)}"


def _strength(each: Standing) -> tuple[int, int]:
    return -1 if each.radius is None else each.radius, each.distance or 0


def _label_row(group: list[Standing], spread: int) -> dict[str, object]:
    weakest = min(group, key=_strength)
    closest = min(group, key=lambda each: each.distance or 0)
    stable = "yes" if weakest.stable else "no"
    if not weakest.stable and len(group) > 1:
        stable = f"{sum(each.stable for each in group):,} of {len(group):,}"
    return {
        "label": weakest.label,
        "patterns": len(group),
        "radius": "-" if weakest.radius is None else weakest.radius,
        "spread": spread or "",
        "nearest": closest.nearest or "",
        "distance": closest.distance or "",
        "stable": stable,
        "falls into": weakest.falls_into or "",
    }


def _recall(found: Report) -> str:
    rows = [[rates.harm, *map(percent, rates[2:])] for rates in found.recall]
    coin, own = found.junk
    cues = f"{found.cues:,} {'straightened ' * found.model.upright}cues"
    return (
        f"Recall beside the nearest-pattern limit, from {cues} a row:\n"
        f"{table(['cue', 'exact', 'limit', *HEADINGS], rows, '>' * 7)}\n"
        f"Random frames that get a label: {percent(coin.labelled)} of coin tosses, and "
        f"{percent(own.labelled)} at the patterns' own {own.ink:.0%} ink."
    )


def _spurious(found: Report) -> str:
    cues = f"cues with up to {report.CONFUSING:.0%} noise ended in a state never stored"
    if not found.spurious:
        return f"No {cues}."
    lines = [f"{percent(found.spurious_share)} of the {cues}. The commonest:"]
    for number, each in enumerate(found.spurious, 1):
        apart = f"{counted(each.distance, 'unit')} from " * (each.distance > 0)
        like = f"{apart}{each.nearest}{' inverted' * each.inverted}"
        lines.append(f"  ({number}) {like}, {counted(each.cues, 'cue')}")
    states = 100 * np.array([each.state for each in found.spurious])
    grids = drawing.draw(states, found.model.shape)
    row = drawing.side_by_side([[f"({number})", *grid] for number, grid in enumerate(grids, 1)])
    if len(row[0]) <= _LINE:
        lines += ["", *(f"  {line}".rstrip() for line in row)]
    return "\n".join(lines)


def _weights(model: Model, weights: list[list[int]]) -> str:
    rows: list[list[object]] = [[f"{unit}:", *row] for unit, row in enumerate(weights, 1)]
    if net := model.network:
        extras = {"threshold": net.thresholds, "gain": net.gains}
        rows += [[name, *values] for name, values in extras.items() if values.any()]
        if (np.diff(net.order) < 0).any():
            rows.append(["turn", *np.argsort(net.order) + 1])
    header = ["unit", *map(str, range(1, model.units + 1))]
    return f"Weights:\n{table(header, rows, '>' * len(header))}"


def _damage(losses: list[damage.Loss]) -> str:
    rows = [
        [f"{share:.0%}", "-" if weights is None else percent(weights), percent(units)]
        for share, weights, units in losses
    ]
    return (
        f"Exact recall at {damage.HARM}, with weights or units knocked out at random:\n"
        f"{table(['lost', 'weights', 'units'], rows, '>>>')}"
    )


def _score(score: scoring.Score) -> str:
    marks = score.right, score.wrong, score.sure_right, score.sure_wrong
    counts = dict(zip(HEADINGS, marks, strict=True))
    counts |= {f"no label: {outcome}": cues for outcome, cues in score.withheld.items()}
    rows = [[name, f"{cues:,}", percent(cues / score.cues)] for name, cues in counts.items()]
    lines = [f"Test of {counted(score.cues, 'labelled cue')}:", table([], rows, "<>>")]
    if score.untaught:
        lines.append(f"{counted(score.untaught, 'cue')} had a label that the model does not hold.")
    if score.confusions:
        wrong = table(["label", "named", "cues"], score.confusions, "<<>")
        lines += ["", "Commonest wrong labels:", wrong]
    return "\n".join(lines)
