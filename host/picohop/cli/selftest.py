"""`picohop selftest`"""

from dataclasses import asdict

import click

from picohop.cli import _options
from picohop.cli._output import note, print_json, progress
from picohop.errors import PicohopError
from picohop.link import Board, selftest


@click.command()
@_options.port
@_options.seed(help="Choose other networks and cues.")
@click.option(
    "--cases", type=click.IntRange(1), default=20, show_default=True, help="Cues for each network."
)
@_options.as_json
def command(port: str | None, seed: int, cases: int, as_json: bool) -> None:
    """Check a board against this computer on seeded cases, with timings.

    The test networks go to the board's RAM. Its model and what it has learnt are not touched.
    """
    wrong = total = 0
    with progress("Testing the board") as say, Board.open(port) as board:
        say("")
        if not as_json:
            click.echo(f"{'network':<20}{'units':>6}{'patterns':>10}{'median us':>11}  result")
        say("Testing the board")
        for outcome in selftest.run(board, seed, cases):
            wrong, total = wrong + len(outcome.differences), total + outcome.cases
            say("")
            _print(outcome, as_json)
            say("Testing the board")
    if wrong:
        raise PicohopError(
            f"the board differs in {wrong} values: run `picohop flash` again, and if it still "
            "does, report this output"
        )
    note(f"The board agrees with this computer on all {total} cases.")


def _print(outcome: selftest.Outcome, as_json: bool) -> None:
    if as_json:
        print_json(asdict(outcome))
        return
    sizes = f"{outcome.units:>6}{outcome.patterns:>10}{outcome.median_us:>11}"
    click.echo(f"{outcome.kind:<20}{sizes}  {'DIFFERS' if outcome.differences else 'same'}")
    for difference in outcome.differences:
        click.echo(f"  {difference}")
