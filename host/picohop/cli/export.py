"""`picohop export`: the board's files in a folder."""

from typing import Any

import click

from picohop.cli import _install, _options
from picohop.errors import PicohopError, counted
from picohop.install.export import board_option, export
from picohop.model.heap_budget import FREE_HEAP

_BOARDS = {board_option(board): board for board in FREE_HEAP}


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="[MODEL] DIR")
@_install.contents_options
@click.option(
    "--board",
    type=_options.choice(*_BOARDS),
    default="pico",
    show_default=True,
    help="The board that must have the heap for it.",
)
@_install.yes_option
@_options.as_json
def command(
    paths: tuple[str, ...], wiring: str | None, no_wiring: bool, board: str, yes: bool,
    as_json: bool, **empty: Any,
) -> None:  # fmt: skip
    """Write the firmware's source and MODEL to DIR, to be copied to a board's root.

    Files of your own in DIR are never overwritten.
    """
    _install.check_wiring(wiring, no_wiring)
    *sources, folder = paths
    with _install.activity(f"Exporting to {folder}") as doing:
        model = _install.chosen_model(sources[0] if sources else None, **empty)
        if model is None or len(sources) > 1:
            raise PicohopError("give a model and a folder, or --shape WxH and a folder")
        consent = _install.moving_consent(yes, folder, doing)
        inputs = (*sources, *filter(None, [wiring]))
        done = export(
            model,
            folder,
            consent,
            wiring=wiring,
            drop_wiring=no_wiring,
            board=_BOARDS[board],
            inputs=inputs,
        )
    text = (
        f"Exported to {folder}: {counted(len(done.copied), 'file')} written, "
        f"{done.unchanged} unchanged.\n"
        "Copy everything in it to the board's root, and restart the board."
    )
    _install.print_changes(done, as_json, text, folder=folder)
