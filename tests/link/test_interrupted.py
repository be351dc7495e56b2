"""However flashing is stopped, a board serves the old files or the new, or asks for flashing."""

import io
import itertools
import json
import os
import subprocess
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest

import picohop
from picohop.install import bundle, disk, flash, mpremote, plan
from picohop.link import BoardError
from picohop.sim import open_port
from picohop.sim.launch import write_files
from picohop_board.flashing import installer
from support import run_cli
from support.models import ask, serving, tree

MINE = {"notes.txt": b"mine", "lib/helper.py": b"x = 1\n"}
BLINK = b"print('blink')\n"
OLD_MAIN = b"pass\n# picohop's checksum of the lines above: %08x\n" % zlib.crc32(b"pass\n")
NEW = {
    "picohop_board/app.mpy": b"new app",
    "picohop_board/same.mpy": b"same",
    "picohop_board/engines/deep/hebb.mpy": b"new engine",
    "main.py": bundle.main_file(),
    "model.hop": b"new model",
    "wiring.json": b"new wiring",
    "probe.py": b"new sensor code",
}
OLD = {
    "picohop_board/app.py": b"old app",
    "picohop_board/same.mpy": b"same",
    "picohop_board/gone/module.mpy": b"old module" * 300,
    "picohop_board/gone/__init__.py": b"",
    "main.py": OLD_MAIN,
    "model.hop": b"old model",
    "wiring.json": b"old wiring",
    "model.learnt": b"lessons",
    "model.learnt.1": b"lessons of another shape",
}
STARTS = {
    "first install": MINE | {"main.py": BLINK, "wiring.json": b"somebody else's"},
    "upgrade": MINE | OLD,
}
DROPPED = ["model.learnt"]


class Cut(BaseException):
    """The power fails."""


class FolderBoard(mpremote.Remote):
    """Runs the installer on a folder, in this process, and stops before change number `limit`."""

    short_of_room = False

    def __init__(self, folder, monkeypatch, limit=None):
        super().__init__("folder")
        self.changes, self.limit, self.lines = itertools.count(), limit, []
        changes = {"mkdir": os.mkdir, "rename": os.replace, "remove": os.remove, "rmdir": os.rmdir}
        calls = {name: self.counted(change) for name, change in changes.items()}
        calls["statvfs"] = lambda path: [4096] * 5
        monkeypatch.chdir(folder)
        monkeypatch.setattr(installer, "os", SimpleNamespace(**vars(os) | calls))
        monkeypatch.setattr(installer, "free", 0, False)
        monkeypatch.setattr(installer, "print", lambda *line: self.lines.append(line[0]), False)
        # Stopped here, a file has been made and not yet written.
        inflate = self.counted(lambda stream, _: io.BytesIO(zlib.decompress(stream.read())))
        monkeypatch.setitem(sys.modules, "deflate", SimpleNamespace(ZLIB=2, DeflateIO=inflate))

    def counted(self, function):
        def change(*arguments):
            if next(self.changes) == self.limit:
                raise Cut
            return function(*arguments)

        return change

    def _mpremote(self, commands, heard=None, folder=None, extra_seconds=0):
        self.lines.clear()
        for command, *arguments in commands:
            if command == "exec" and "mem_free" not in arguments[0]:
                exec(arguments[0], vars(installer))
            elif folder and Path(arguments[0]).stem.isdigit():
                exec(Path(folder, arguments[0]).read_text(), vars(installer))
        return self.lines

    def begin(self):
        board, packed = self.survey()[1], b""
        if self.short_of_room and board.has_firmware:
            packed = disk.pack(filter(plan.in_package, board.folders), self.read_firmware(board))
        changes = plan.installation(board, NEW, DROPPED, packed)
        if changes.steps:
            self.apply(changes)

    def install(self):
        self.begin()
        self.finish()

    def fail_the_proof(self):
        self.begin()
        assert self.undo().undone

    def uninstall(self):
        board = self.survey()[1]
        if board.has_firmware:
            self.withdraw()
        self.apply(plan.removal(board))
        self.finish()


def cuts(tmp_path, monkeypatch, files, action):
    """A folder for each change that `action` makes, as it is when stopped just before it."""
    for limit in itertools.count():
        folder = tmp_path / f"cut-{limit}"
        write_files(folder, files)
        try:
            action(FolderBoard(folder, monkeypatch, limit))
        except Cut:
            yield folder
        else:
            assert limit > 10
            return


def in_use(files):
    idle = ("picohop_staging", "before-picohop", *MINE)
    return {path: data for path, data in files.items() if not any(word in path for word in idle)}


@pytest.mark.parametrize("action", [FolderBoard.install, FolderBoard.fail_the_proof])
@pytest.mark.parametrize(
    ("start", "short_of_room"), [("first install", False), ("upgrade", False), ("upgrade", True)]
)
def test_a_stop_before_each_file_operation(tmp_path, monkeypatch, start, short_of_room, action):
    monkeypatch.setattr(FolderBoard, "short_of_room", short_of_room)
    before = STARTS[start]
    after = NEW | {path: data for path, data in before.items() if path == "model.learnt.1"}
    theirs = list(before.values()) if start == "first install" else list(MINE.values())
    for folder in cuts(tmp_path, monkeypatch, before, action):
        found = tree(folder)
        final = (folder / "picohop_board").exists() and in_use(found) != in_use(before)
        if final:
            assert action is FolderBoard.install
            assert in_use(found) == after
        elif start == "upgrade":
            assert bundle.is_our_main(found["main.py"])  # which serves, or asks for flashing
        assert all(data in found.values() for data in theirs)

        FolderBoard(folder, monkeypatch).survey()  # as every flash begins
        assert final or tree(folder) == before
        assert not (folder / "picohop_staging").exists()
        FolderBoard(folder, monkeypatch).install()
        assert in_use(tree(folder)) == after
        FolderBoard(folder, monkeypatch).uninstall()
        left = before if start == "first install" else MINE
        assert tree(folder) == left | {"probe.py": NEW["probe.py"]}


def test_files_written_since_an_interruption_are_not_undone(tmp_path, monkeypatch):
    write_files(tmp_path / "board", OLD)
    board = FolderBoard(tmp_path / "board", monkeypatch)
    board.begin()
    edits = {"main.py": BLINK, "probe.py": b"edited"}
    write_files(Path(), edits)
    assert board.survey()[1].recovered
    assert tree(".") == OLD | edits


def test_what_the_first_release_left_half_done_is_finished(tmp_path, monkeypatch):
    half = {path.replace("_board/", "_board.part/"): data for path, data in OLD.items()}
    write_files(tmp_path / "board", half | {"picohop_staging/1": b"staged"})
    FolderBoard(tmp_path / "board", monkeypatch).install()
    assert tree(".") == NEW | {"model.learnt.1": OLD["model.learnt.1"]}


def test_a_stopped_removal_can_be_finished(tmp_path, monkeypatch):
    files = MINE | OLD | {"main.before-picohop.1.py": BLINK}
    for folder in cuts(tmp_path, monkeypatch, files, FolderBoard.uninstall):
        FolderBoard(folder, monkeypatch).uninstall()
        assert tree(folder) == MINE | {"main.py": BLINK}


@pytest.mark.parametrize("short_of_room", [False, True])
def test_a_garbled_copy_is_never_moved_into_place(tmp_path, monkeypatch, short_of_room):
    monkeypatch.setattr(FolderBoard, "short_of_room", short_of_room)
    write_files(tmp_path / "board", OLD)
    board = FolderBoard(tmp_path / "board", monkeypatch)
    send = mpremote._staging_scripts
    monkeypatch.setattr(
        mpremote, "_staging_scripts", lambda files: send([(n, data + b" ") for n, data in files])
    )
    with pytest.raises(ValueError, match="did not arrive intact"):
        board.install()
    assert in_use(tree(".")) == OLD


def test_firmware_that_is_garbled_on_its_way_here_is_never_packed(tmp_path, monkeypatch):
    write_files(tmp_path / "board", OLD)
    board = FolderBoard(tmp_path / "board", monkeypatch)
    survey = board.survey()[1]
    Path("picohop_board/app.py").write_bytes(b"odd app")
    with pytest.raises(picohop.PicohopError, match="garbled"):
        board.read_firmware(survey)


@pytest.mark.parametrize("tier", ["virtual", "unix"])
def test_a_power_cut_during_the_proof(flashable, tier):
    port = flashable(tier, serving(architecture="x64" if tier == "unix" else None))
    ask(port, "forget T")
    before = tree(port.board.folder)
    with mpremote.stopped(port.name) as remote:
        files = serving("other.hop", architecture="x64" if tier == "unix" else None)
        remote.apply(plan.installation(remote.survey()[1], files, DROPPED))
        remote.start_trial()
        assert ask(port, "list")["labels"] == ["O", "T"]
    with pytest.raises(BoardError, match="needs flashing"):  # what is unproved does not boot
        ask(port, "info")
    assert "was interrupted" in run_cli("flash", "-p", port.name).stderr
    assert tree(port.board.folder) == before
    assert ask(port, "list")["labels"] == ["X", "L"]


def test_the_plea_for_flashing_answers_people_and_not_its_own_echo(start_board):
    board = start_board("virtual", {"main.py": bundle.main_file()})
    board.read_until(b"\n")
    board.write(b"\x02list\r\n")
    plea = board.read_until(b"\n")
    assert plea.startswith(b"error: this board needs flashing")
    board.write(plea + b'{"tag": 1}\n' + b"\xff" * 3000 + b"\x15@12 info\n")
    assert json.loads(board.read_until(b"\n"))["tag"] == 12


def stall_at(step, action):
    """A boot.py that does `action` in place of creating staged file number `step`."""
    return f"""
import builtins, time
def open(path, mode="r", real=open, made=[]):
    if "w" in mode and path.startswith("picohop_staging"):
        made.append(path)
        while len(made) == {step}:
            {action}
    return real(path, mode)
builtins.open = open
""".encode()


@pytest.mark.unix
@pytest.mark.parametrize("stop", ["killed", "cable", "disk"])
@pytest.mark.parametrize(("upgrade", "step"), [(False, 12), (True, 1), (True, 3)])
def test_real_mpremote_stopped_while_copying(flashable, monkeypatch, cleanup, upgrade, step, stop):
    before = dict(MINE)
    if upgrade:
        before |= serving(architecture="x64")
        for name in ("app", "memory"):  # an older firmware: the loader ignores a trailing byte
            before[f"picohop_board/{name}.mpy"] += b"\0"
    boot = stall_at(step, "raise OSError(28)" if stop == "disk" else "time.sleep(0.01)")
    port = flashable("unix", before | {"boot.py": boot})
    board, started = port.board, []
    monkeypatch.setattr(subprocess.Popen, "__enter__", lambda self: started.append(self) or self)

    def progress(line):
        if line.startswith(f"Copying {step}/") and stop == "killed":
            next(one for one in reversed(started) if "mpremote" in one.args).kill()
        elif line.startswith(f"Copying {step}/") and stop == "cable":
            port.close()

    words = {"killed": "mpremote failed", "cable": "was lost", "disk": "disk is full"}[stop]
    with pytest.raises(picohop.PicohopError, match=words):
        flash.flash(picohop.load("other.hop"), port.name, print, progress=progress)
    (board.folder / "boot.py").unlink()
    assert in_use(tree(board.folder)) == in_use(before)

    if stop == "cable":
        board.reset()
        port = cleanup.enter_context(open_port(board.line))
    else:
        assert not (board.folder / "picohop_staging").exists()
    if upgrade:
        assert ask(port, "info")["patterns"] == 3
    run_cli("flash", "other.hop", "-p", port.name)
    assert tree(board.folder) == MINE | serving("other.hop", architecture="x64")
