"""The files that go on a board, keyed by their paths there."""

import json
import re
import subprocess
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from picohop.errors import PicohopError
from picohop.files import StrPath

if TYPE_CHECKING:
    from picohop.model import Model

PACKAGE = "picohop_board"
MAIN, MODEL, LEARNT = "main.py", "model.hop", "model.learnt"
WIRING, CALIBRATION = "wiring.json", "calibration.json"

SOURCES = Path(str(resources.files(PACKAGE)))
_NOT_INSTALLED = (MAIN, "flashing")  # one goes to the root; mpremote runs the other from here
# These stay in the heap, and cast each buffer only to its own type, so they run as plain Python.
_LEAN = (
    "heap.py", "common/verdict.py", "network/judge.py", "network/settle.py", "network/recall.py",
    "network/dense.py", "shell/console.py", "shell/drawing.py",
)  # fmt: skip
_STAMP = b"# picohop's checksum of the lines above: %08x\n"

# By the number in `sys.implementation._mpy`. Every Thumb core runs the RP2040's code.
_ARCHITECTURES = {1: "x86", 2: "x64", 9: "xtensa", 10: "xtensawin", 11: "rv32imc"}
_ARCHITECTURES |= dict.fromkeys(range(4, 9), "armv6m")

SOUND_ON_RISC_V = (1, 28)
"""Before this release, viper's loads and stores for RISC-V change their index register."""


def board_files(
    model: "Model", wiring: StrPath | None = None, architecture: str | None = None
) -> dict[str, bytes]:
    """Firmware, main.py, model and wiring. With no `architecture`, the firmware is source."""
    files = firmware(architecture) | ({} if wiring is None else wiring_files(wiring, model))
    return files | {MAIN: main_file(), MODEL: model.to_bytes()}


def wiring_files(path: StrPath, model: "Model") -> dict[str, bytes]:
    """A wiring file, checked against `model`, and the user's modules that are beside it."""
    from picohop import wiring

    checked = wiring.load(path, model)
    files = {WIRING: json.dumps(checked, separators=(",", ":")).encode()}
    for part in (checked["input"], *checked.get("output", ())):
        if "module" in part and (code := Path(path).with_name(part["module"] + ".py")).is_file():
            files[code.name] = code.read_bytes()
    return files


def firmware(architecture: str | None = None, lean: bool = False) -> dict[str, bytes]:
    """The package as source, or as .mpy files for one of mpy-cross's architectures.

    In `lean` files, the code around the inner loops is bytecode: slower than viper, but smaller.
    """
    if architecture:
        return dict(_compiled(architecture, lean))
    return {f"{PACKAGE}/{name}": _text(SOURCES / name) for name in _modules()}


def architecture_for(mpy: int) -> str | None:
    """What to compile for, given a board's `sys.implementation._mpy`. None if it needs source."""
    release, file_format = _compiler()
    if file_format != (mpy & 255, mpy >> 8 & 3) or (is_risc_v(mpy) and release < SOUND_ON_RISC_V):
        return None
    return _ARCHITECTURES.get(mpy >> 10 & 15)


def is_risc_v(mpy: int) -> bool:
    """Whether a board with this `sys.implementation._mpy` runs RISC-V code."""
    return _ARCHITECTURES.get(mpy >> 10 & 15) == "rv32imc"


def main_file() -> bytes:
    """Our main.py, with a last line by which any later version can tell that it is unedited."""
    text = _text(SOURCES / MAIN)
    return text + _STAMP % zlib.crc32(text)


def is_our_main(data: bytes) -> bool:
    """Whether `data` is a `main_file` of any version, whatever an editor did to its line ends."""
    *lines, last = data.removeprefix(b"\xef\xbb\xbf").rstrip().splitlines() or [b""]
    return last + b"\n" == _STAMP % zlib.crc32(b"\n".join([*lines, b""]))


def uses_picohop(data: bytes) -> bool:
    """Whether a main.py names our package anywhere but in a comment."""
    return any(PACKAGE.encode() in line.partition(b"#")[0] for line in data.splitlines())


def serves(data: bytes) -> bool:
    """Whether a main.py calls `serve`, without which the board answers no command."""
    return any(re.search(rb"\bserve\s*\(", line.partition(b"#")[0]) for line in data.splitlines())


def _text(path: Path) -> bytes:
    return path.read_text(encoding="utf-8").encode()  # a Windows checkout has CRLF


def _modules() -> list[str]:
    found = (path.relative_to(SOURCES) for path in SOURCES.rglob("*.py"))
    return sorted(path.as_posix() for path in found if path.parts[0] not in _NOT_INSTALLED)


@cache
def _compiler() -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The release of mpy-cross and the format that it writes. Both are empty if there is none."""
    try:
        found = re.search(r"v(\d+)\.(\d+).* mpy v(\d+)\.(\d+)", _mpy_cross("--version"))
    except (ImportError, SystemExit, OSError, PicohopError):  # no build of it runs here
        return (), ()
    numbers = tuple(map(int, found.groups())) if found else ()
    return numbers[:2], numbers[2:]


@cache
def _compiled(architecture: str, lean: bool) -> dict[str, bytes]:
    arm = architecture.startswith("arm")
    names = [name for name in _modules() if arm or not name.endswith("thumb.py")]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:

        def compile_one(name: str) -> tuple[str, bytes]:
            output = Path(folder, name.replace("/", "."))
            # The board's heap is spared what is only for mypy, line numbers (-O3), and a second
            # name for the module.
            text = _text(SOURCES / name).replace(b"TYPE_CHECKING = False", b"")
            if lean and name in _LEAN:
                text = re.sub(rb"@micropython\.(viper|native)|\bptr\d+(?=\()", b"", text)
            output.write_bytes(text.replace(b"TYPE_CHECKING", b"False"))
            module = f"{PACKAGE}.{output.stem}".removesuffix(".__init__")
            _mpy_cross(f"-march={architecture}", "-O3", "-s", module, str(output))
            output = output.with_suffix(".mpy")
            return f"{PACKAGE}/{name.removesuffix('.py')}.mpy", output.read_bytes()

        return dict(pool.map(compile_one, names))


def _mpy_cross(*arguments: str) -> str:
    import mpy_cross

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with mpy_cross.run(*arguments, **pipes, text=True, errors="replace") as process:
        try:
            output: str = process.communicate(timeout=120)[0]
        except subprocess.TimeoutExpired:
            process.kill()
            output = "it took too long"
    if process.returncode:
        raise PicohopError(f"mpy-cross failed ({' '.join(output.split())}): reinstall picohop")
    return output
