"""`picohop flash`: the firmware and a model onto a board."""

from typing import Any

import click

from picohop.cli import _install, _options
from picohop.errors import PicohopError, counted
from picohop.install.flash import flash


@click.command()
@click.argument("model", required=False)
@_options.port
@_install.contents_options
@click.option("--merge", is_flag=True, help="Retrain the model with what the board has learnt.")
@click.option("--forget-learnt", is_flag=True, help="Drop what the board has learnt.")
@_install.yes_option
@_options.as_json
def command(
    model: str | None, port: str | None, wiring: str | None, no_wiring: bool, merge: bool,
    forget_learnt: bool, yes: bool, as_json: bool, **empty: Any,
) -> None:  # fmt: skip
    """Put the firmware and MODEL on a board, and keep them if it then passes a test.

    Without MODEL or --shape, the board keeps its model. It also keeps its wiring, its calibration
    and what it has learnt, which is first copied to a dated file in this folder.
    """
    _install.check_wiring(wiring, no_wiring)
    if merge and forget_learnt:
        raise PicohopError("give --merge or --forget-learnt, not both")
    with _install.activity("Reaching the board") as doing:
        done = flash(
            _install.chosen_model(model, **empty),
            port,
            _install.moving_consent(yes, "the board", doing),
            wiring=wiring,
            drop_wiring=no_wiring,
            merge=merge,
            drop_learnt=forget_learnt,
            progress=doing.step,
            tell=doing.tell,
        )
    info, proof = done.info, done.proof
    test = "It answered a test cue"
    if proof["label"] is not None:
        test = f"As a test it recalled {proof['label']}"
    text = (
        f"Flashed {done.port}: {counted(len(done.copied), 'file')} copied, "
        f"{done.unchanged} unchanged.\n"
        f"It holds {counted(info['patterns'], 'pattern')} of {info['width']}x{info['height']} "
        f"by the {info['rule']} rule, with {info['free']:,} bytes of heap free.\n"
        f"{test} in {proof['us']:,} us."
    )
    _install.print_changes(done, as_json, text)
