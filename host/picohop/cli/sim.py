"""`picohop sim`: a stand-in board on a port of its own."""

import codecs
import sys
import time
from collections.abc import Callable

import click

from picohop.cli import _options
from picohop.cli._output import note, print_json, print_result, progress
from picohop.cli._signals import follow_stdin, until_stopped
from picohop.errors import CONTROL, PicohopError
from picohop.sim import Device, launch, open_port
from picohop.sim.parts.circuit import Circuit
from picohop.sim.virtual.machine import Hardware


@click.command()
@click.argument("model", type=click.Path())
@click.option(
    "--wiring", metavar="FILE", help="A wiring file. Its parts are then played by typing."
)
@click.option("--chip", is_flag=True, help="Run real MicroPython on an emulated RP2040.")
@click.option("--uf2", metavar="FILE", help="The image for --chip.  [default: PICOHOP_UF2]")
@click.option("--socket", "use_socket", is_flag=True, help="Offer a loopback socket, not a pty.")
@_options.as_json
def command(
    model: str, wiring: str | None, chip: bool, uf2: str | None, use_socket: bool, as_json: bool
) -> None:
    """Run a virtual board on a port that any serial monitor can open. Ctrl-C ends it.

    MODEL is a model file, or a folder from `picohop export`. A folder keeps what the virtual
    board learns.
    """
    with until_stopped() as stack:
        board: Device
        parts: Hardware | Circuit
        if chip or uf2:
            kind = "emulated Pico"
            with progress("Starting the emulated Pico"):
                board, parts = stack.enter_context(launch.emulated_pico(model, wiring, uf2))
        else:
            kind = "virtual board"
            board = stack.enter_context(launch.virtual_board(model, wiring))
            parts = board.hardware
        shows_all = parts.help and sys.stdout.isatty() and not as_json
        with board.line.changed:  # so that the port drops nothing before we listen
            port = stack.enter_context(open_port(board.line, use_socket))
            port.unheard = _echo() if shows_all else _Crashes().hear
        print_result(as_json, {"port": port.name, "board": kind}, f"The {kind} is on {port.name}")
        if not as_json:
            note(f"In another terminal, try `picohop monitor -p {port.name}`. Ctrl-C ends it.")
        if parts.help:
            note(parts.help)
            follow_stdin(lambda line: _play(parts, line, as_json))
        while not board.line.closed:
            time.sleep(0.2)  # unlike a wait on a lock, Ctrl-C ends this on Windows too
        raise PicohopError(f"the {kind} stopped by itself: start it again")


def _echo() -> Callable[[bytes], None]:
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode
    return lambda data: click.echo(decode(data), nl=False)


class _Crashes:
    """Shows the tracebacks among what the board says while nobody has its port open."""

    def __init__(self) -> None:
        self._partial, self._inside = b"", False

    def hear(self, data: bytes) -> None:
        *lines, partial = (self._partial + data).split(b"\r\n")
        self._partial = partial[-1000:]
        for line in lines:
            starts = line.startswith(b"Traceback")
            if starts:
                note("The board's program has stopped:")
            if starts or self._inside:
                note(CONTROL.sub("?", line.decode(errors="replace")))
                self._inside = starts or line.startswith(b" ")


def _play(parts: Hardware | Circuit, line: str, as_json: bool) -> None:
    try:
        fields = {"command": line, "reply": parts.command(line)}
    except PicohopError as error:
        fields = {"command": line, "error": str(error)}
    if as_json:
        print_json(fields)
    elif "error" in fields:
        note(f"Error: {fields['error']}")
    elif fields["reply"]:
        click.echo(fields["reply"])
