"""`picohop remove`: picohop off a board."""

import sys

import click

from picohop.cli import _install, _options
from picohop.errors import PicohopError
from picohop.install.flash import remove


@click.command()
@_options.port
@_install.yes_option
@_options.as_json
def command(port: str | None, yes: bool, as_json: bool) -> None:
    """Delete picohop's files from a board, and put back the main.py that it replaced.

    What the board has learnt is first copied to a dated file in this folder.
    """

    with _install.activity("Removing picohop") as doing:

        def consent(paths: list[str]) -> None:
            question = f"Delete {', '.join(paths)} from the board?"
            if sys.stdin.isatty() and not yes and not _install.confirmed(question, doing):
                raise PicohopError("nothing was changed")

        done = remove(port, consent, tell=doing.tell)
    text = (
        f"Removed {', '.join(done.deleted)}." if done.deleted else "picohop is not on this board."
    )
    _install.print_changes(done, as_json, text)
