"""A board's file system, through mpremote, with the firmware stopped."""

import base64
import json
import queue
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from picohop.errors import LinkError, PicohopError
from picohop.install import bundle
from picohop.install.plan import Plan, Survey, digest, in_package
from picohop.link import ports
from picohop.link.serial_port import CTRL_B, CTRL_C, CTRL_D, SerialPort, first_wait, long_wait
from picohop_board.flashing.installer import STAGE

_INSTALLER = ["run", str(bundle.SOURCES / "flashing" / "installer.py")]
# Before the installer is loaded, as the plan of the heap counts from there.
_MEASURE_HEAP = ["exec", "import gc; gc.collect(); free = gc.mem_free()"]
_TRIAL = bundle.SOURCES / "flashing" / "trial.py"
_PIECE = 8192
_SLOWEST_COPY = 100  # bytes a second: an emulated chip on a busy computer
_LOST = ("SerialException", "Input/output error", "failed to access", "Errno 6", "Errno 19")


class NoPythonError(LinkError):
    """The board is a virtual one on a socket, which runs no code that it is sent."""


@dataclass(frozen=True)
class Platform:
    """A board's interpreter and what it has to spare."""

    name: str
    version: list[int]
    mpy: int | None
    """`sys.implementation._mpy`. A virtual board has none."""
    heap: int
    block: int
    blocks: int
    """The number of free blocks on the disk."""

    @property
    def release(self) -> str:
        return ".".join(map(str, self.version))


@dataclass(frozen=True)
class Undone:
    """What came of taking a change back."""

    undone: bool
    """False if the change had not begun, or was already final."""
    crash: str
    """The exception that ended the new firmware's trial, if one did."""


class Remote:
    """Runs mpremote commands on a board. Get one from `stopped`."""

    def __init__(self, port: str) -> None:
        self.port = port
        self._running = False  # whether the board may be running a program
        self._restarted = False  # whether that program is main.py
        self._lost = False  # after a disconnect, the port may belong to another board

    def survey(self) -> tuple[Platform, Survey]:
        """Look at the board, once any change that was interrupted has been undone."""
        records, survey = self._records("survey(free)"), Survey()
        if {"folder": STAGE} in records:
            survey.recovered = self.undo().undone
            records = self._records("survey(free)")
        for record in records[1:]:
            if "folder" in record:
                survey.folders.add(record["folder"])
            elif "size" in record:
                survey.sizes[record["path"]] = record["size"]
                survey.digests[record["path"]] = record["digest"]
        survey.contents = self._contents(records, survey)
        return Platform(**records[0]), survey

    def read_model(self, survey: Survey) -> bytes | None:
        """The model file, which is too large for every survey to fetch."""
        if bundle.MODEL not in survey.sizes:
            return None
        records = self._records(f"dump({bundle.MODEL!r})")
        return self._contents(records, survey, [bundle.MODEL])[bundle.MODEL]

    def read_firmware(self, survey: Survey) -> dict[str, bytes]:
        """Every file in the package's folder."""
        paths = set(filter(in_package, survey.sizes))
        records = self._records(f"dump({bundle.PACKAGE!r})") if paths else []
        return self._contents(records, survey, paths)

    def apply(self, plan: Plan, copying: Callable[[str], object] = lambda path: None) -> None:
        """Stage the plan's files, telling `copying` of each, and have the board take its steps.

        `finish` or `undo` must follow.
        """
        files = [*enumerate(plan.staged, 1), (0, plan.orders())]
        scripts = [*_staging_scripts(files), "commit()"]
        if plan.packed:
            scripts[:0] = (
                *_staging_scripts([(0, plan.packed)]),
                f"make_room({digest(plan.packed)!r})",
            )
        announced = {f"staging {number}": path for number, path in enumerate(plan.copies, 1)}

        def heard(line: str) -> None:
            if line in announced:
                copying(announced[line])

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            commands = [_INSTALLER, ["exec", "prepare()"]]
            for number, script in enumerate(scripts):
                commands.append(["run", f"{number}.py"])
                Path(folder, commands[-1][1]).write_text(script, encoding="ascii")
            extra = max(len(plan.packed), *(len(data) for _, data in files)) / _SLOWEST_COPY
            self._mpremote(commands, heard, folder, extra)

    def finish(self) -> None:
        """Make the change final."""
        self._mpremote([_INSTALLER, ["exec", "finish()"]])

    def undo(self) -> Undone:
        """Take back a change that is not final, and free the disk of its files."""
        return Undone(**self._records("undo()")[0])

    def withdraw(self) -> None:
        """Delete the firmware, which needs no free space."""
        self._mpremote([_INSTALLER, ["exec", "withdraw()"]])

    def start_trial(self) -> None:
        """Start the firmware of a change that is not yet final."""
        self._mpremote([["run", "--no-follow", str(_TRIAL)]], leaves_running=True)

    def start(self, own_main: bool) -> None:
        """Start the firmware. Where main.py is the user's own, ours is run from here instead."""
        if own_main:
            ours = str(bundle.SOURCES / bundle.MAIN)
            self._mpremote([["run", "--no-follow", ours]], leaves_running=True)
        else:
            self.restart(long_wait())

    def restart(self, timeout: float) -> None:
        """Run main.py, unless that has been done. A soft reset leaves USB connected."""
        if not (self._restarted or self._lost):
            with SerialPort(self.port) as serial_port:
                _reach_prompt(serial_port, timeout)
                serial_port.write(CTRL_D)
                _read_until(serial_port, b"soft reboot", timeout)
            self._running = self._restarted = True

    def _contents(
        self, records: list[dict[str, Any]], survey: Survey, expected: Iterable[str] = ()
    ) -> dict[str, bytes]:
        """The files that `records` hold. Each must be as the survey found it."""
        contents = {path: bytearray() for path in expected}
        for record in records:
            if "data" in record:
                data = base64.b64decode(record["data"])
                contents.setdefault(record["path"], bytearray()).extend(data)
        files = {path: bytes(data) for path, data in contents.items()}
        if not all(survey.describes(path, data) for path, data in files.items()):
            raise LinkError(f"{self.port} garbled what it sent: check the cable and try again")
        return files

    def _records(self, call: str) -> list[dict[str, Any]]:
        lines = self._mpremote([_MEASURE_HEAP, _INSTALLER, ["exec", call]])
        with suppress(ValueError):
            if records := [json.loads(line) for line in lines if line.startswith("{")]:
                return records
        raise LinkError(f"{self.port} garbled what it sent: check the cable and try again")

    def _mpremote(
        self,
        commands: list[list[str]],
        heard: Callable[[str], object] = lambda line: None,
        folder: str | None = None,
        extra_seconds: float = 0,
        leaves_running: bool = False,
    ) -> list[str]:
        if self._lost:
            raise LinkError(f"the connection to {self.port} was lost: plug it in and try again")
        if self._running:
            with SerialPort(self.port) as serial_port:
                _reach_prompt(serial_port, first_wait())
        self._running, self._restarted = True, False  # so it stays if mpremote is cut short
        # -P keeps a serial.py or json.py in the working folder from being imported.
        arguments = [sys.executable, "-uP", "-m", "mpremote", "connect", f"port:{self.port}"]
        arguments += [word for command in [["soft-reset"], *commands] for word in ("+", *command)]
        try:
            code, lines = _run(arguments, folder, long_wait() + extra_seconds, heard)
        except (queue.Empty, subprocess.TimeoutExpired):
            raise LinkError(f"{self.port} has gone silent: unplug it and try again") from None
        if code:
            raise self._explain(lines)
        self._running = leaves_running
        return lines

    def _explain(self, output: list[str]) -> PicohopError:
        text, last = "\n".join(output), (output or ["no reason given"])[-1]
        if "ENOSPC" in text or "No space left" in text or "OSError: 28" in text:
            return PicohopError("the board's disk is full: delete some files there and try again")
        if any(sign in text for sign in _LOST):
            self._lost = True
            return LinkError(f"the connection to {self.port} was lost: plug it in and try again")
        if "virtual board runs no Python" in text:
            return NoPythonError(
                "a virtual board on a socket cannot be flashed: give `picohop sim` the model, or "
                "a folder from `picohop export`"
            )
        if "could not enter raw repl" in text:
            return LinkError(
                f"mpremote cannot take control of {self.port}: if the board has a boot.py that "
                "never ends, rename it"
            )
        return PicohopError(f"mpremote failed on {self.port} ({last}): try again")


@contextmanager
def stopped(port: str | None) -> Iterator[Remote]:
    """Stop the board's program, and start main.py again afterwards, whatever has happened."""
    name = ports.choose(port)
    if name.startswith("sim://"):
        raise PicohopError(
            f"{name} starts afresh with its own files: to fill a virtual board, run "
            "`picohop export MODEL DIR` and use -p sim://DIR"
        )
    if sys.platform != "win32" and "://" not in name and Path(name).exists():
        name = str(Path(name).absolute())  # mpremote runs in another folder
    with SerialPort(name) as serial_port:
        _reach_prompt(serial_port, first_wait())
    remote = Remote(name)
    try:
        yield remote
    except BaseException:
        with suppress(PicohopError):
            remote.restart(min(first_wait(), 5))
        raise
    remote.restart(long_wait())


def _staging_scripts(files: list[tuple[int, bytes]]) -> Iterator[str]:
    """Calls of the installer's `stage`, a few kilobytes at a time to spare the heap."""
    script = ""
    for number, data in files:
        for start in range(0, len(data) or 1, _PIECE):
            piece = base64.b64encode(zlib.compress(data[start : start + _PIECE], 9, wbits=12))
            script += f"stage({number}, {not start}, {piece!r})\n"
            if len(script) > _PIECE // 2:
                yield script
                script = ""
    if script:
        yield script


def _reach_prompt(serial_port: SerialPort, timeout: float) -> None:
    """Stop the program ourselves: mpremote sends Enter first, which would run a half-typed line."""
    deadline, pause = time.monotonic() + timeout, 0.25
    while (left := deadline - time.monotonic()) > 0:
        serial_port.write(CTRL_C + CTRL_B)
        heard = _read_until(serial_port, b">>> ", min(pause, left))
        if b"CircuitPython" in heard:
            raise LinkError(ports.circuitpython(serial_port.name))
        if b">>> " in heard:
            return
        pause *= 2
    raise LinkError(
        f"{serial_port.name} is silent: MicroPython did not answer Ctrl-C in {timeout:g} s. Check "
        "the port, and unplug the board and try again; if it runs other firmware, "
        + ports.REINSTALL
    )


def _read_until(serial_port: SerialPort, sign: bytes, timeout: float) -> bytes:
    deadline, heard = time.monotonic() + timeout, b""
    while sign not in heard and time.monotonic() < deadline:
        heard = heard[-1024:] + serial_port.read()
    return heard


def _run(
    arguments: list[str], folder: str | None, timeout: float, heard: Callable[[str], object]
) -> tuple[int, list[str]]:
    """A program's exit code and lines. It may be silent for `timeout` at a stretch."""
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    seen = []
    with subprocess.Popen(
        arguments,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:

        def relay() -> None:  # a pipe cannot be read with a time-out on Windows
            for line in process.stdout or ():
                lines.put(line.decode(errors="replace").strip())
            lines.put(None)

        reader = threading.Thread(target=relay, daemon=True)
        reader.start()
        try:
            while (line := lines.get(timeout=timeout)) is not None:
                seen.append(line)
                heard(line)
            return process.wait(timeout), seen
        finally:
            process.kill()
            reader.join(timeout)
