"""`picohop studio`: the page on which to draw patterns, watch recall and flash a board."""

import os
import threading
import time
import webbrowser
from pathlib import Path
from typing import Any

import click

from picohop.cli import _options
from picohop.cli._output import note, print_result, progress
from picohop.cli._signals import until_stopped
from picohop.studio.board.bench import Bench
from picohop.studio.editor import Editor
from picohop.studio.serving.server import serve
from picohop.studio.workfile import open_work


@click.command()
@click.argument("patterns", default="studio.txt", type=click.Path(path_type=Path))
@click.option(
    "-p", "--port", metavar="PORT", help="A board to start with.  [default: PICOHOP_PORT]"
)
@click.option(
    "--wiring",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A wiring file to offer beside the bundled ones.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@_options.shape(help="The size of a new grid. Folds a table's rows; resizes images and fonts.")
@_options.reading
@_options.as_json
def command(
    patterns: Path, port: str | None, wiring: Path | None, no_browser: bool, as_json: bool,
    **reading: Any,
) -> None:  # fmt: skip
    """Open a page on which to draw patterns, watch them recalled and put them on a board.

    The work is saved in PATTERNS, by default studio.txt. If that is a file which the studio did not
    write, it is read as by `picohop train` and left alone, and the work is saved in this folder.
    """
    with progress("Reading the patterns"):
        file, sheet = open_work(patterns, **reading)
    bench = Bench(port or os.environ.get("PICOHOP_PORT"), wiring)
    with until_stopped() as stack:
        server = stack.enter_context(serve(Editor(file, sheet), bench))
        url = server.url
        print_result(as_json, {"url": url, "file": str(file.path)}, f"The studio is at {url}")
        if not as_json:
            note(f"Your work is saved in {file.path}. Ctrl-C ends it.")
        if not no_browser:  # opening some browsers waits until they are closed
            threading.Thread(
                target=webbrowser.open, args=(server.url_for_once(),), daemon=True
            ).start()
        while True:
            time.sleep(0.2)  # unlike a wait on a lock, Ctrl-C ends this on Windows too
