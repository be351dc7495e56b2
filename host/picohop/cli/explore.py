"""`picohop explore`: every state of a small network, or one recall worked as on paper."""

import json
import math
import re
import sys
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from picohop import Hopfield, Model, load, read_patterns
from picohop.analysis import landscape_plot, plotting
from picohop.analysis.landscape import explore
from picohop.cli import _listing, _options
from picohop.cli._output import note, progress
from picohop.errors import PicohopError
from picohop.paper import checks, states
from picohop.paper.exact import typed_number
from picohop.paper.run import Run
from picohop.paper.weights_file import read_weights
from picohop.paper.working import MOST_WORKED, state_texts, written_out
from picohop.patterns.text.lines import split_numbers
from picohop_board.common.limits import ORDERS


@click.command()
@click.argument("file", metavar="WEIGHTS|MODEL")
@click.option(
    "--thresholds", metavar="T,...", help="One for each unit, or one for all.  [default: 0]"
)
@click.option("--scale", metavar="F", help="Multiply every weight by this, such as 1/3.")
@click.option("--binary", is_flag=True, help="Units are 0 or 1, rather than -1 or +1.")
@click.option("--patterns", metavar="FILE", help="What the weights store, to name the states by.")
@click.option(
    "--from", "start", metavar="STATE", help="Work one recall, from such as 1,-1,1 or +-+ or 101."
)
@click.option(
    "--order", default="fixed", show_default=True, metavar="ORDER",
    help="fixed, sync, random, or the units numbered from 1, such as 2,4,3,5,1.",
)  # fmt: skip
@_options.tie(help="What a unit does when its field is exactly 0.  [default: keep]")
@click.option(
    "--temperature", type=click.FloatRange(0), default=0, metavar="T",
    help="Let units flip by chance; in the list, give each state's share of the time.",
)  # fmt: skip
@click.option(
    "--sweeps", type=click.IntRange(1, 10_000), metavar="COUNT",
    help="Stop --from after so many.  [default: 100, or 5 at a temperature]",
)  # fmt: skip
@_options.board_seed(help="Seeds --order random and --temperature.")
@click.option("--stable", is_flag=True, help="List only the stable states and the cycles.")
@click.option("--plot", metavar="FILE", help="Draw the graph of up to 6 units, as PNG, SVG or PDF.")
@_options.as_json
def command(
    file: str, start: str | None, order: str, tie: str | None, temperature: float,
    sweeps: int | None, seed: int, stable: bool, plot: str | None, as_json: bool, **given: Any,
) -> None:  # fmt: skip
    """List every state of a network of up to 16 units, with its energy and where it goes.

    WEIGHTS is a file with a row of numbers for each unit, such as 0 -2/3 0.5, and - is standard
    input. A file that ends in .hop is a MODEL.
    """
    if plot:
        plotting.check(plot, [file, given["patterns"] or file])
    network = _network(file, **given)
    checks.settings(tie or "keep", temperature)
    visits = _order(order, network.units)
    if plot:
        landscape_plot.check_size(network.units)
    if start is None and (network.units > states.MOST_UNITS or visits == "random"):
        why = "a random order gives a state no one end" if visits == "random" else (
            f"it has {network.units:,} units, and the limit is {states.MOST_UNITS}"
        )  # fmt: skip
        raise PicohopError(
            f"cannot list every state of {file}: {why}: follow one with --from STATE"
        )
    with progress("Following every state"):
        land = explore(network, visits, tie) if plot or start is None else None
    if start is not None:
        count = sweeps or (5 if temperature else 100)
        _work(
            network,
            start,
            visits,
            as_json,
            tie=tie,
            temperature=temperature,
            seed=seed,
            sweeps=count,
        )
    elif land:
        if temperature and (land.jumps or getattr(network, "notes", None)):
            raise PicohopError(
                "the shares of time at a temperature are known only for symmetric weights with a"
                " zero diagonal, updated one at a time: follow one recall with --from STATE"
            )
        lines = _listing.json_lines if as_json else _listing.text_lines
        with progress("Listing the states"):
            text = "\n".join(lines(land, temperature, stable))
        click.echo(text)
    if plot and land:
        with progress(f"Drawing {plot}"):
            landscape_plot.draw(plot, land)


def _network(
    file: str, thresholds: str | None, scale: str | None, binary: bool, patterns: str | None
) -> Hopfield | Model:
    if Path(file).suffix.lower() == ".hop":
        if thresholds or scale or binary or patterns:
            raise click.UsageError(
                "a model has its own --thresholds, --scale, --patterns and units: leave them out"
            )
        model = load(file)
        if model.auto or model.reach or model.upright:
            note("This is the bare network. `picohop recall` may first move a cue, or hide a band.")
        return model
    weights, factors = read_weights(Path(file))
    factors = [typed_number(factor) for factor in factors + [scale] * bool(scale)]
    limits = [typed_number(cell) for cell in split_numbers((thresholds or "0").strip("[]()"))]
    stored = read_patterns(patterns, shape=(1, len(weights))) if patterns else None
    return Hopfield(
        weights, np.array(limits, object), scale=math.prod(factors), binary=binary, patterns=stored
    )


def _order(text: str, units: int) -> checks.Order:
    if text.lower() in ORDERS:
        return text.lower()
    if not re.fullmatch(r"[\[(\s]*\d{1,6}([\s,;]+\d{1,6})*[\s,\])]*", text):
        raise click.UsageError("--order is fixed, sync, random, or units such as 2,4,3,5,1")
    return checks.visits(list(map(int, re.findall(r"\d+", text))), units, first=1)


def _work(
    network: Hopfield | Model, start: str, order: checks.Order, as_json: bool, **options: Any
) -> None:
    if network.units > MOST_WORKED or network.weights is None:
        raise PicohopError(
            f"sums are written out for a matrix of up to {MOST_WORKED} units: for any other"
            " model use `picohop recall --trace`"
        )
    if isinstance(network, Model):
        start = start.replace("0", ".")  # as in any cue for a model
        network = Hopfield.from_model(network, start)
    state = checks.state(start, network.units, network.off, "--binary")
    with progress("Working the recall") as say:
        run, energy = network.recall(state, order, **options), network.energy(state)
        parts = network.weights, network.thresholds, energy, network.off, order == "sync"
        lines = [_as_json(run, state, energy, network.off)] if as_json else written_out(run, *parts)
        for line in lines:
            if sys.stdout.isatty():
                say("")
            click.echo(line)


def _as_json(run: Run, start: NDArray[Any], energy: object, off: int) -> str:
    first, last = state_texts(np.array([start, run.state]), off)
    fields = {
        "start": first, "start_energy": energy, "outcome": run.outcome, "state": last,
        "energy": run.energy, "name": run.name if run.stored.labels else None,
        "flips": run.flips, "sweeps": run.sweeps, "steps": [s._asdict() for s in run.steps],
    }  # fmt: skip
    return json.dumps(fields, default=float)
