"""`picohop pull`: what a board has learnt, as pattern text."""

import click

from picohop.cli import _options
from picohop.cli._output import note, print_json, progress
from picohop.errors import counted
from picohop.files import check_output, check_replaceable, write_whole
from picohop.install.pull import pull


@click.command()
@_options.port
@click.option("-o", "--output", metavar="FILE", help="The file to write.  [default: print them]")
@click.option(
    "--stop",
    is_flag=True,
    help="Stop the board's program and read its file: for a main.py of your own.",
)
@click.option(
    "--file", "name", metavar="NAME", help="Read this file of the board's, such as model.learnt.1."
)
@_options.as_json
def command(
    port: str | None, output: str | None, stop: bool, name: str | None, as_json: bool
) -> None:
    """Fetch the patterns that a board has learnt, ready for `picohop train`."""
    if output is not None:
        check_output(output)
    with progress("Reading the board"):
        learnt, notes = pull(port, stop, name)
    for line in notes:
        note(line)
    if learnt is None:
        return
    if output is not None:
        data = learnt.text().encode()
        check_replaceable(output, data + b"\0", "holds something that this board does not")
        write_whole(output, data)
        note(f"Wrote {counted(len(learnt.labels), 'pattern')} to {output}.")
    if as_json:
        for label, grid in zip(learnt.labels, learnt.grids(), strict=True):
            print_json({"label": label, "grid": grid})
    elif output is None:
        click.echo(learnt.text(), nl=False)
