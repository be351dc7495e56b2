"""Starting a stand-in board from what a user names: a model file or an exported folder."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from picohop.errors import PicohopError
from picohop.files import StrPath
from picohop.install import bundle, checks
from picohop.install.heap_check import Load
from picohop.model import load
from picohop.sim.board import VirtualBoard
from picohop.sim.device import Device
from picohop.sim.parts.circuit import Circuit

_PROBE = (
    "import gc, sys; gc.collect(); print(getattr(sys.implementation, '_mpy', 0), gc.mem_free())"
)
_MAIN_HEAP = 3_000  # a running main.py leaves about this much less free
BOOT_SECONDS = 120


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Fill a fresh folder that will be a board's flash."""
    for name, data in contents.items():
        file = folder / name.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)


@contextmanager
def virtual_board(source: StrPath, wiring: StrPath | None = None) -> Iterator[VirtualBoard]:
    """Run a model on flash that is thrown away afterwards, or an exported folder in place."""
    with ExitStack() as stack:
        if Path(source).is_dir():
            _check_folder(Path(source), wiring)
        else:
            contents = _board_files(source, wiring)
            folder = tempfile.TemporaryDirectory(prefix="picohop-", ignore_cleanup_errors=True)
            source = stack.enter_context(folder)
            write_files(Path(source), contents)
        yield stack.enter_context(VirtualBoard(source))


@contextmanager
def emulated_pico(
    source: StrPath, wiring: StrPath | None = None, uf2: StrPath | None = None
) -> Iterator[tuple[Device, Circuit]]:
    """Run a model, or a copy of an exported folder. Gives the booted chip and its parts."""
    from picohop.sim.chip import Chip
    from picohop.sim.parts.on_chip import attach

    if (folder := Path(source)).is_dir():
        _check_folder(folder, wiring)
        found = (file for file in folder.rglob("*") if file.is_file())
        contents = {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}
    else:
        with Chip(uf2=uf2) as probe:  # as `flash` does, compile for the MicroPython that is there
            mpy, free = map(int, probe.exec(_PROBE).split())
        architecture = bundle.architecture_for(mpy)
        contents = _board_files(source, wiring, architecture)
        wired = json.loads(contents.get(bundle.WIRING, "null"))
        if Load(load(source), wired, 0, not architecture).needs_lean(free - _MAIN_HEAP):
            contents |= bundle.firmware(architecture, lean=True)
    chip = Chip(contents, uf2)
    parts = attach(chip.mcu, contents.get(bundle.WIRING, b""))
    with chip:
        # The emulator starts slowly enough for a client to take it for a silent port.
        chip.write(b"@0 info\r")
        with suppress(TimeoutError):  # a folder's own main.py need not answer
            said = chip.read_until(b"\n", BOOT_SECONDS)
            if any(sign in said for sign in (b"@0 info", b"Traceback", b"MicroPython")):
                chip.write(b"\x03\x04")  # main.py has ended unheard: run it again, to show why
        yield chip, parts


def _board_files(
    source: StrPath, wiring: StrPath | None, architecture: str | None = None
) -> dict[str, bytes]:
    model = load(source)
    contents = bundle.board_files(model, wiring, architecture)
    checks.check_outputs(contents.get(bundle.WIRING), wiring, model, None)
    return contents


def _check_folder(folder: Path, wiring: StrPath | None) -> None:
    if not (folder / "main.py").is_file():
        raise PicohopError(
            f"{folder} has no main.py: give a model file, or a folder from `picohop export`"
        )
    if wiring is not None:
        raise PicohopError(
            f"the folder {folder} holds its own wiring: give {wiring} to `picohop export --wiring`"
        )
