"""`picohop recall`: cues in, verdicts out, from a model file or a board."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Literal

import click

from picohop import load
from picohop.analysis import recall_plot
from picohop.cli import _options
from picohop.cli._accounts import accounts, explanation, mixed
from picohop.cli._batches import BoardMemory, HostMemory, answer_all, json_lines
from picohop.cli._output import note, progress
from picohop.cli._preview import show_read
from picohop.errors import counted
from picohop.files import check_output
from picohop.link.client import Board
from picohop.patterns import Patterns
from picohop.patterns.mask import read_mask
from picohop.patterns.streaming import read_cues
from picohop_board.common.limits import ORDERS


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="CUES...")
@click.option("-m", "--model", metavar="MODEL", help="Recall on this computer, from a model file.")
@_options.port
@click.option(
    "--order",
    type=_options.choice(*ORDERS),
    default="fixed",
    show_default=True,
    help="Visit the units in turn, shuffled for each sweep, or all at once.",
)
@_options.board_seed(help="Seeds --order random and --noise.")
@click.option("--clamp", is_flag=True, help="Hold the known pixels still; fill in only the rest.")
@_options.noise(default=0.0, help="First flip each pixel with this probability, such as 0.1.")
@_options.tie(help="What a unit does when its field is exactly 0.  [default: as trained]")
@_options.radius(help="Name a cue only within R pixels of its pattern.  [default: as trained]")
@click.option("--mask", metavar="FILE", help="A picture that marks the cues' unknown pixels.")
@click.option(
    "--mask-ink",
    type=_options.choice("dark", "light"),
    help="Which pixels of the mask are unknown.  [default: those unlike its background]",
)
@click.option("--trace", is_flag=True, help="Show each visit: the field, new state and energy.")
@click.option("--overlaps", is_flag=True, help="Give each state's overlaps with the patterns.")
@click.option("--plot", metavar="FILE", help="Draw the settling, as PNG, SVG, PDF or a GIF film.")
@_options.reading
@_options.as_json
def command(
    files: tuple[str, ...], model: str | None, port: str | None, order: str, seed: int,
    clamp: bool, noise: float, tie: str | None, radius: int | None, mask: str | None,
    mask_ink: Literal["dark", "light"] | None, trace: bool, overlaps: bool, plot: str | None,
    as_json: bool, **reading: Any,
) -> None:  # fmt: skip
    """Repair and name each cue in CUES, with -m MODEL or else on a board.

    Cues come in any form that `train` reads, and - is standard input. In pattern text, ? is an
    unknown pixel.
    """
    if model and port:
        raise click.UsageError("give -m MODEL to recall here or -p PORT for a board, not both")
    if mask_ink and not mask:
        raise click.UsageError("--mask-ink describes a mask: give --mask FILE too")
    if plot and not model:
        raise click.UsageError("--plot follows the recall on this computer: give -m MODEL")
    if plot and model:
        recall_plot.check(plot, [*files, model, mask or model])
    options: dict[str, Any] = {
        "order": order, "seed": seed, "clamp": clamp, "tie": tie, "radius": radius,
    }  # fmt: skip
    outcomes: Counter[str] = Counter()
    drawn: list[recall_plot.Recall] = []
    with ExitStack() as stack:
        memory: HostMemory | BoardMemory
        if model:
            memory = HostMemory(load(model))
        else:
            memory = BoardMemory(stack.enter_context(Board.open(port)))
        hidden = read_mask(mask, memory.shape, mask_ink) if mask else None
        typing = "-" in files and sys.stdin and sys.stdin.isatty()
        say = stack.enter_context(progress("" if typing else "Reading the cues"))

        def cues() -> Iterator[Patterns]:
            for part in read_cues(files, memory, **reading):
                if plot:
                    check_output(plot, part.files)  # those inside folders too
                if part.skipped:
                    say("")
                    show_read(part, as_json=True)
                yield part

        for batch in answer_all(memory, cues(), noise=noise, trace=trace, mask=hidden, **options):
            for label, levels, fields in zip(*batch, strict=True):
                if overlaps or (fields["outcome"] == "spurious" and (plot or not as_json)):
                    fields |= explanation(memory.stored, fields["grid"])
                if plot and len(drawn) < recall_plot.MOST_CUES:
                    drawn.append(
                        recall_plot.Recall(label, levels, fields["reason"] + mixed(fields))
                    )
                if as_json and not overlaps and "overlaps" in fields:
                    del fields["overlaps"], fields["mixture"]
            if as_json:
                text = json_lines(batch, memory.shape, bool(noise))
            else:
                text = "\n" * bool(outcomes) + "\n\n".join(accounts(batch, memory, options))
            if sys.stdout.isatty():
                say("")
            click.echo(text)
            outcomes.update(fields["outcome"] for fields in batch.results)
            say("" if typing else f"{counted(outcomes.total(), 'cue')} answered")
        if plot and isinstance(memory, HostMemory):
            say(f"Drawing {plot}")
            recall_plot.draw(plot, memory.model, drawn, **options)
    if outcomes.total() > 1 and not as_json:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
        click.echo(f"\n{counted(outcomes.total(), 'cue')}: {counts}.")
    if plot and len(drawn) < outcomes.total():
        note(f"{plot} shows the first {len(drawn)} cues.")
