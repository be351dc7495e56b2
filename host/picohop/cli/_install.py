"""Options, questions and output that `flash`, `export` and `remove` share."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict

import click

from picohop.cli import _options
from picohop.cli._output import note, print_result, progress
from picohop.errors import PicohopError
from picohop.install.plan import Changes, Consent
from picohop.model import Model, load
from picohop.training import empty_model
from picohop_board.common.views import FURTHEST

yes_option = click.option("-y", "--yes", is_flag=True, help="Go ahead without asking.")

contents_options = _options.group(
    click.option("--wiring", metavar="FILE", help="A wiring file.  [default: keep what is there]"),
    click.option("--no-wiring", is_flag=True, help="Drop the wiring that is there."),
    _options.shape(help="In place of MODEL: start empty, and learn."),
    click.option(
        "--rule",
        type=_options.choice("dense", "hebb"),
        help="With --shape: the rule to learn by.  [default: dense]",
    ),
    _options.radius(help="With --shape: name a cue only within R pixels of its pattern."),
    _options.levels(help="With --shape: code each grey pixel as K units."),
    click.option(
        "--shift",
        type=click.IntRange(0, FURTHEST),
        metavar="PIXELS",
        help="With --shape: name a cue up to this far off its place. 0 forbids moves.",
    ),
)
"""The options that say what goes on the board."""


def chosen_model(
    path: str | None,
    shape: tuple[int, int] | None,
    rule: str | None,
    radius: int | None,
    levels: int | None,
    shift: int | None,
) -> Model | None:
    """The model in a file, an empty one of `shape`, or None if neither was asked for."""
    if shape and path is not None:
        raise PicohopError("give MODEL or --shape, not both: a model has its own shape")
    if shape:
        return empty_model(shape, rule or "dense", radius, levels or 1, shift=shift)
    if (rule, radius, levels, shift) != (None,) * 4:
        raise PicohopError(
            "--rule, --radius, --levels and --shift go with --shape: for a model, give them to "
            "`picohop train`"
        )
    return None if path is None else load(path)


def check_wiring(wiring: str | None, no_wiring: bool) -> None:
    if wiring is not None and no_wiring:
        raise PicohopError("give --wiring or --no-wiring, not both")


class Activity:
    """A progress line that makes way for notes and questions."""

    def __init__(self, say: Callable[[str], None], text: str) -> None:
        self._say, self._text = say, text

    def step(self, text: str) -> None:
        """Say what is being done now. With no terminal, each step gets a line of its own."""
        self._text = text
        (self._say if sys.stderr.isatty() else note)(text)

    def tell(self, line: str) -> None:
        """Print a line that stays."""
        with self.paused():
            note(line)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._say("")
        yield
        self._say(self._text)


@contextmanager
def activity(text: str) -> Iterator[Activity]:
    with progress(text) as say:
        yield Activity(say, text)


def moving_consent(yes: bool, place: str, doing: Activity) -> Consent:
    """Ask before the user's own files are moved aside."""

    def consent(moves: Mapping[str, str]) -> None:
        mine, backups = ", ".join(moves), ", ".join(moves.values())
        if not (yes or confirmed(f"{place} has its own {mine}. Rename to {backups}?", doing)):
            raise PicohopError(
                f"{place} has its own {mine}, so nothing was changed: add --yes to keep that as "
                f"{backups} and go ahead"
            )

    return consent


def confirmed(question: str, doing: Activity) -> bool:
    """Ask on stderr. With nobody there to answer, the answer is no."""
    # click prompts through input(), which would write among the results on stdout.
    with doing.paused(), redirect_stdout(sys.stderr), suppress(click.Abort):
        return click.confirm(question, err=True)
    doing.tell("")
    return False


def print_changes(report: Changes, as_json: bool, text: str, **extra: object) -> None:
    """Print the renamed files and the notes on stderr, and then the result."""
    for old, new in report.moved.items():
        note(f"Renamed {old} to {new}.")
    for line in report.notes:
        note(line)
    print_result(as_json, extra | asdict(report), text)
