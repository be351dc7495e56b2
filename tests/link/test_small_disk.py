"""A disk with no room for two firmwares, such as a Pico W's, takes any upgrade in one flash."""

from pathlib import Path

import numpy as np
import pytest

import picohop
from picohop.install import bundle, mpremote
from picohop.link import BoardError
from picohop.sim.virtual import flash as virtual_disk
from support import run_cli
from support.models import ask, serving, tree

PACKING = "Packing the old firmware"
CURSOR = """
[input]
kind = "cursor"
rows = [2, 3, 4, 5]
columns = [10, 11, 12, 13]
[display]
kind = "ssd1306"
sda = 8
scl = 9
"""


def earlier(files):
    """As if every module had changed since. Python and the loader ignore a last newline."""
    return {path: data + b"\n" * path.startswith(bundle.PACKAGE) for path, data in files.items()}


def crash_at_start(monkeypatch):
    firmware = bundle.firmware
    crash = {"picohop_board/app.py": b"1 / 0"}  # source hides a compiled module
    monkeypatch.setattr(bundle, "firmware", lambda *given: firmware(*given) | crash)


@pytest.fixture
def crowded(flashable):
    """A virtual board with an earlier firmware, a lesson, and 60 free blocks."""
    port = flashable("virtual", earlier(serving(wiring="keypad.toml")))
    ask(port, "learn ring .##./#..#/#..#/.##.")
    free = virtual_disk.Flash(port.board.folder).os_module().statvfs("/")[4]
    (port.board.folder / "photos.bin").write_bytes(bytes((free - 60) * virtual_disk.BLOCK))
    return port


def test_an_upgrade_keeps_all_else_and_leaves_nothing_behind(crowded):
    before = tree(crowded.board.folder)
    assert PACKING in run_cli("flash", "-p", crowded.name).stderr
    assert tree(crowded.board.folder) == before | bundle.firmware()
    assert PACKING not in run_cli("flash", "other.hop", "-p", crowded.name).stderr


def test_a_failed_proof_unpacks_the_old_firmware(crowded, monkeypatch):
    before = tree(crowded.board.folder)
    crash_at_start(monkeypatch)
    ran = run_cli("flash", "other.hop", "-p", crowded.name, ok=False)
    assert PACKING in ran.stderr
    assert "crashed (ZeroDivisionError" in ran.error
    assert ran.error.endswith("its old model answers")
    assert tree(crowded.board.folder) == before


def test_after_a_power_cut_the_next_command_unpacks_it(crowded, monkeypatch):
    def cut(remote):
        raise SystemExit

    before = tree(crowded.board.folder)
    with monkeypatch.context() as patch:
        patch.setattr(mpremote.Remote, "finish", cut)
        patch.setattr(mpremote.Remote, "undo", cut)
        run_cli("flash", "other.hop", "-p", crowded.name)
    with pytest.raises(BoardError, match="needs flashing"):
        ask(crowded, "info")
    assert "> ring" in run_cli("pull", "-p", crowded.name).stdout
    assert tree(crowded.board.folder) == before


def test_with_no_room_even_for_the_packed_firmware(crowded):
    (crowded.board.folder / "more.bin").write_bytes(bytes(50 * virtual_disk.BLOCK))
    before = tree(crowded.board.folder)
    assert "`picohop remove`" in run_cli("flash", "-p", crowded.name, ok=False).error
    assert tree(crowded.board.folder) == before


def save_matrix(path, side, seed):
    patterns = np.random.default_rng(seed).random((5, side, side)) < 0.5
    picohop.train(patterns, "storkey").save(path)


def test_a_refusal_changes_nothing_and_its_advice_works(crowded):
    save_matrix("big.hop", 17, seed=0)
    photos = crowded.board.folder / "photos.bin"
    photos.write_bytes(photos.read_bytes() + bytes(20 * virtual_disk.BLOCK))
    before, flash = tree(crowded.board.folder), ("flash", "--no-wiring", "-p", crowded.name)
    assert "`picohop flash` with no model first" in run_cli(*flash, "big.hop", ok=False).error
    assert tree(crowded.board.folder) == before
    run_cli(*flash)
    run_cli(*flash, "big.hop")
    assert ask(crowded, "info")["width"] == 17


@pytest.fixture
def small_chip(serve, monkeypatch):
    """`small_chip(files)` is an emulated board with no more room than a Pico W."""
    from picohop.sim import chip

    def start(files):
        blocks = chip.FILE_BLOCKS[chip.board_of(chip.find_uf2())] - chip.FILE_BLOCKS["pico_w"]
        return serve("chip", files | {"photos.bin": bytes(blocks * 4080)})

    monkeypatch.setenv("PICOHOP_TIMEOUT", "600")
    Path("cursor.toml").write_text(CURSOR)
    return start


@pytest.mark.chip
@pytest.mark.parametrize(
    ("architecture", "old_side", "side", "wiring"),
    [("armv6m", 19, 19, None), ("armv6m", 18, 18, "cursor.toml"), (None, 17, 19, None)],
    ids=["compiled", "wired", "over an export"],
)
def test_firmware_and_a_large_model_change_at_once(
    small_chip, architecture, old_side, side, wiring
):
    save_matrix("old.hop", old_side, seed=0)
    save_matrix("new.hop", side, seed=1)
    port = small_chip(earlier(serving("old.hop", wiring, architecture)))
    ran = run_cli("flash", "new.hop", "-p", port.name, "--json")
    assert PACKING in ran.stderr
    info = ask(port, "info")
    assert (info["crc"], bool(info["input"])) == (picohop.load("new.hop").identity, bool(wiring))


@pytest.mark.chip
def test_the_chip_unpacks_an_export_as_it_was(small_chip, monkeypatch):
    files = serving(wiring="keypad.toml")
    port = small_chip(files)
    crash_at_start(monkeypatch)
    ran = run_cli("flash", "other.hop", "-p", port.name, ok=False)
    assert PACKING in ran.stderr
    assert ran.error.endswith("its old model answers")
    with mpremote.stopped(port.name) as remote:
        board = remote.survey()[1]
    assert board.sizes.keys() == files.keys()
    assert all(board.describes(path, data) for path, data in files.items())
