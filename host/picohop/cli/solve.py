"""`picohop solve`: tours and schedules by annealing, on this computer or on a board."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from picohop.analysis import plotting
from picohop.cli import _options
from picohop.cli._output import note, print_result, progress, table
from picohop.errors import PicohopError, counted
from picohop.link import Board
from picohop.problems import Search, plots, read_cities, read_tasks
from picohop.problems.search import Answer, Problem

_INTERRUPTED = 130  # the exit status that shells give Ctrl-C
_search_options = _options.group(
    _options.seed(help="Picks the noise."),
    click.option("--effort", default=1.0, show_default=True, help="Multiplies the runs made."),
    click.option(
        "-p",
        "--port",
        metavar="PORT",
        help="Search on this board: a device, an mpremote shortcut (a0, c3), a pyserial URL or "
        "sim://MODEL.  [default: search on this computer]",
    ),
    click.option("--plot", metavar="FILE", help="Draw the answer, as PNG, SVG or PDF."),
    _options.as_json,
)


def _capacities(text: str) -> int | list[int]:
    try:
        numbers = [int(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter("give a whole number, or one for each slot: 3,3,2") from None
    return numbers if len(numbers) > 1 else numbers[0]


@click.group()
def command() -> None:
    """Find a tour or a schedule, by letting a noisy Hopfield network cool."""


@command.command()
@click.argument("file", metavar="CITIES")
@_search_options
def tour(file: str, plot: str | None, as_json: bool, **options: Any) -> None:
    """Find a short round trip through up to 30 cities.

    The file has a row for each, under the header name,x,y or name,latitude,longitude.
    A TSPLIB file is read too, and measured by its own rule.
    """
    if plot:
        plotting.check(plot, [file])
    cities = read_cities(file)
    if plot and not cities.points.any() and cities.distances.any():
        raise PicohopError(f"{file} gives distances but no places to draw: leave out --plot")
    with _searched(cities, **options) as (found, complete):
        title = f"Tour length {found.length:.7g}{' km' * cities.on_earth}"
        legs = zip(found.names, [*found.names[1:], found.names[0]], found.legs, strict=True)
        rows = [(start, end, f"{leg:.7g}") for start, end, leg in legs]
        fields = {"tour": found.names, "length": found.length, "complete": complete}
        print_result(as_json, fields, f"{table(('from', 'to', 'distance'), rows, '<<<')}\n{title}")
        if plot:
            with progress(f"Drawing {plot}"):
                plots.draw_tour(cities, found, title, plot)


@command.command()
@click.argument("file", metavar="TASKS.csv")
@click.option("--slots", type=int, required=True, help="How many time slots there are.")
@click.option(
    "--capacity",
    type=_capacities,
    metavar="N[,N...]",
    help="The most tasks in a slot, or in each slot in turn.  [default: no limit]",
)
@_search_options
def schedule(
    file: str,
    slots: int,
    capacity: int | list[int] | None,
    plot: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Put tasks into time slots, keeping every rule.

    The file has a row for each task. Its other columns are optional, and list the tasks that it
    must be in a different slot from, an earlier slot than, and a later slot than:

    \b
        task,apart,before,after
        Plaster,Plumb,Paint;Tile,Wire
    """
    if plot:
        plotting.check(plot, [file])
    tasks = read_tasks(file, slots, capacity)
    with _searched(tasks, **options) as (found, complete):
        title = f"{counted(len(tasks.names), 'task')} in {counted(slots, 'slot')}"
        rows = [(slot, ", ".join(names)) for slot, names in enumerate(found.slots, 1)]
        text = f"{table(('slot', 'tasks'), rows, '><')}\n{title}, with every rule kept"
        fields = {"schedule": found.slot_of, "slots": found.slots, "complete": complete}
        print_result(as_json, fields, text)
        if plot:
            with progress(f"Drawing {plot}"):
                plots.draw_schedule(tasks, found, title, plot)


@contextmanager
def _searched(
    problem: Problem[Answer], seed: int, effort: float, port: str | None
) -> Iterator[tuple[Answer, bool]]:
    """The answer, and whether the search ran to its end. After Ctrl-C, exits once it is shown."""
    search, board = Search(problem, seed, effort), None
    try:
        with ExitStack() as stack:
            if port is not None:
                board = stack.enter_context(Board.open(port))
                note("Searching on the board. Ctrl-C stops it.")
            search.run(board, stack.enter_context(_progress(in_a_log_too=bool(board))))
    except KeyboardInterrupt:
        note("Stopped. This is the best so far." if search.best else "Stopped, with nothing valid.")
        if search.best:
            yield search.answer(), False
        sys.exit(_INTERRUPTED)
    yield search.answer(), True


@contextmanager
def _progress(in_a_log_too: bool) -> Iterator[Callable[[float], None]]:
    """Say how far the search has got. If asked, where there is no terminal, note each tenth."""
    with progress("Searching") as say:
        tenths = 0

        def show(share: float) -> None:
            nonlocal tenths
            say(f"Searching: {share:.0%}")
            if in_a_log_too and not sys.stderr.isatty() and int(10 * share) > tenths:
                note(f"{int(100 * share)}% searched")
            tenths = int(10 * share)

        yield show
