"""`picohop flash` and `remove`, through real mpremote."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import picohop
from picohop.install import bundle, checks, mpremote
from picohop.install.mpremote import Platform
from picohop.link import Board, BoardError
from picohop.model import heap_budget
from support import run_cli, wait_until
from support.models import SHAPES, ask, save_model, serving, tree
from support.pictures import drawn

RING = ".##./#..#/#..#/.##."
BLINK = b"print('blink')\n"


def flash(port, *arguments, **options):
    return run_cli("flash", *arguments, "-p", port.name, "--json", **options)


def backups():
    return sorted(Path().glob("learnt-*"))


@pytest.fixture
def port(flashable):
    """A virtual board that serves shapes.hop."""
    return flashable("virtual", serving())


@pytest.mark.unix
def test_first_flash_then_only_what_changed(flashable):
    port = flashable("unix", {"notes.txt": "mine"})
    ran = flash(port, "shapes.hop")
    first = ran.json[0]
    assert first["proof"]["label"] == "X"
    assert f"Copying 1/{len(first['copied'])}" in ran.stderr
    suffixes = {Path(name).suffix for name in tree(port.board.folder / "picohop_board")}
    assert suffixes == {".mpy"}

    assert flash(port, "shapes.hop").json[0]["copied"] == []
    assert flash(port, "other.hop").json[0]["copied"] == ["model.hop"]
    assert ask(port, "list")["labels"] == ["O", "T"]
    root = {path.name for path in port.board.folder.iterdir()}
    assert root == {"main.py", "model.hop", "notes.txt", "picohop_board"}


@pytest.mark.unix
def test_no_old_source_is_left_to_hide_compiled_code(flashable):
    port = flashable("unix", serving() | {"picohop_board/recall/__init__.py": "1 / 0"})
    flash(port, "shapes.hop")
    assert not list((port.board.folder / "picohop_board").rglob("*.py"))
    assert not (port.board.folder / "picohop_board/recall").exists()


@pytest.mark.unix
def test_a_foreign_main_moves_only_with_consent_and_comes_back(flashable):
    mine = {"main.py": BLINK, "main.before-picohop.1.py": b"older", "wiring.json": b"[1]"}
    port = flashable("unix", mine)
    for answer in ("", "n\n"):
        assert "--yes" in flash(port, "shapes.hop", stdin=answer, ok=False).error
        assert tree(port.board.folder) == mine

    moved = flash(port, "shapes.hop", stdin="y\n").json[0]["moved"]
    assert moved["main.py"] == "main.before-picohop.2.py"
    ask(port, f"learn ring {RING}")
    run_cli("remove", "-p", port.name)
    assert tree(port.board.folder) == mine
    assert drawn(picohop.read_patterns(backups())) == [RING]
    assert "not on this board" in run_cli("remove", "-p", port.name).stdout
    assert tree(port.board.folder) == mine


@pytest.mark.parametrize(
    "main",
    [
        b"from picohop_board.memory import Memory\nopen('ran', 'w').write(Memory.load().labels[0])",
        bundle.main_file().replace(b"    serve()", b"    open('ran', 'w').write('O')"),
    ],
    ids=["their own", "ours, edited"],
)
def test_a_main_that_uses_picohop_stays_and_runs(flashable, main):
    port = flashable("virtual", bundle.firmware() | {"main.py": main})
    assert flash(port, "other.hop").json[0]["proof"]["label"] == "O"
    wait_until(lambda: tree(port.board.folder).get("ran") == b"O")
    assert "Nothing" in run_cli("pull", "--stop", "-p", port.name).stderr
    assert "imports picohop" in run_cli("remove", "-p", port.name).stderr
    assert tree(port.board.folder) == {"main.py": main, "ran": b"O"}


def test_our_main_is_known_after_an_editor_saves_it():
    main = bundle.main_file()
    assert bundle.is_our_main(b"\xef\xbb\xbf" + main.replace(b"\n", b"\r\n") + b"\r\n")
    assert not bundle.is_our_main(main + b"print(1)\n")
    assert not bundle.is_our_main(b"")
    assert not bundle.uses_picohop(b"print(1)  # later: import picohop_board\n")


def test_learnt_patterns_survive_and_are_backed_up_once(port):
    label = 'café "猫" [bold] #1 > x'
    ask(port, f"learn {label} {RING}")
    done = flash(port, "other.hop").json[0]
    assert "until `picohop flash --merge`" in done["notes"][-1]
    assert ask(port, f"recall {RING}")["label"] == label
    assert picohop.read_patterns(done["saved"]).labels == (label,)
    assert flash(port, "other.hop", "--forget-learnt").json[0]["info"]["learnt"] == 0
    assert len(backups()) == 1


def test_a_new_shape_or_a_clash_loses_nothing(port):
    ask(port, "learn box ####/#..#/#..#/####", "forget T")
    notes = flash(port, "other.hop").stderr
    assert "learnt as box is O" in notes
    assert "back with this model: T" in notes
    assert "kept but not used" in flash(port, "wide.hop").stderr
    assert "cannot be merged" in flash(port, "wide.hop", "--merge", ok=False).error
    assert run_cli("pull", "-p", port.name).stdout == backups()[0].read_text()
    assert picohop.read_patterns(backups()).labels == ("box",)


def test_a_damaged_file_of_lessons_is_saved_as_it_is(flashable):
    port = flashable("virtual", serving() | {"model.learnt": b"PHLN\xff\x00"})
    assert "damaged" in flash(port, "shapes.hop").stderr
    assert [path.read_bytes() for path in backups()] == [b"PHLN\xff\x00"]


@pytest.mark.parametrize("given", [[], ["shapes.hop"]])
def test_merge_puts_the_weights_back_in_use(port, given):
    ask(port, f"learn ring {RING}", "forget X")
    before = Path("shapes.hop").read_bytes()
    done = flash(port, *given, "--merge").json[0]
    assert not done["info"]["amended"]
    assert ask(port, "list")["labels"] == ["T", "L", "ring"]
    assert Path(done["saved"][-1]).read_bytes() == tree(port.board.folder)["model.hop"]
    assert Path("shapes.hop").read_bytes() == before
    assert "nothing new" in flash(port, "--merge").stderr


@pytest.mark.parametrize(("options", "rule"), [([], "dense"), (["--rule", "hebb"], "hebb")])
def test_an_empty_board_learns(port, options, rule):
    info = flash(port, "--shape", "4x4", "--radius", 4, *options).json[0]["info"]
    assert (info["patterns"], info["rule"], info["radius"]) == (0, rule, 4)
    assert ask(port, f"learn X {SHAPES['X']}")["rule"] == rule
    assert flash(port, "--merge").json[0]["proof"]["label"] == "X"


def test_wiring_and_calibration_stay_unless_replaced(flashable):
    port = flashable("virtual", serving(wiring="keypad.toml") | {"calibration.json": b"{}"})
    before = tree(port.board.folder)
    refusal = flash(port, "wide.hop", ok=False).error
    assert "--no-wiring" in refusal
    assert tree(port.board.folder) == before
    assert ask(port, "info")["width"] == 4  # it was restarted

    assert flash(port, "other.hop").json[0]["copied"] == ["model.hop"]
    Path("keypad.toml").write_text(Path("keypad.toml").read_text().replace("[2,", "[12,"))
    assert flash(port, "--wiring", "keypad.toml").json[0]["copied"] == ["wiring.json"]
    assert json.loads(tree(port.board.folder)["wiring.json"])["input"]["rows"][0] == 12
    deleted = flash(port, "wide.hop", "--no-wiring").json[0]["deleted"]
    assert deleted == ["wiring.json"]
    assert "calibration.json" in tree(port.board.folder)


def test_sensor_code_goes_with_its_wiring_and_spares_the_boards_copy(flashable):
    port = flashable("virtual", serving() | {"probe.py": b"# edited on the board"})
    Path("probe.py").write_text("def read():\n    return [0] * 16\n")
    Path("probe.toml").write_text('[input]\nkind = "function"\nmodule = "probe"\n')
    flash(port, "--wiring", "probe.toml", "--yes")
    found = tree(port.board.folder)
    assert found["probe.py"] == Path("probe.py").read_bytes()
    assert found["probe.before-picohop.1.py"] == b"# edited on the board"


def test_a_half_typed_line_is_not_run(port):
    with Board.open(port.name) as board:
        board.serial_port.write(b"forget X")
    assert flash(port, "shapes.hop").json[0]["info"]["patterns"] == 3


def test_too_big_or_no_room_is_refused_with_the_sizes(flashable):
    files = serving() | {"photos.bin": bytes(1_220_000)}
    port = flashable("virtual", files)
    patterns = np.random.default_rng(0).random((5, 25, 25)) < 0.5
    picohop.train(patterns, "storkey").save("big.hop")
    error = flash(port, "big.hop", ok=False).error
    assert "625 units" in error
    assert f"has {heap_budget.FREE_HEAP['Pico']:,}" in error
    picohop.train(patterns[:, :18, :18], "storkey").save("big.hop")
    assert "bytes of the board's disk" in flash(port, "big.hop", ok=False).error
    assert tree(port.board.folder) == files


def test_the_heap_is_planned_with_the_wiring_and_lessons_that_stay(flashable, monkeypatch):
    files = serving(wiring="keypad.toml")
    port = flashable("virtual", files)
    ask(port, f"learn ring {RING}")
    model, wiring = picohop.load("other.hop"), json.loads(files["wiring.json"])
    free = heap_budget.heap_needed(model, wiring=wiring, source=True)
    monkeypatch.setattr(mpremote, "_MEASURE_HEAP", ["exec", f"free = {free}"])
    error = flash(port, "other.hop", ok=False).error
    assert "the wiring, 1 learnt pattern and the firmware as source need" in error
    assert "give --forget-learnt" in error
    assert flash(port, "other.hop", "--forget-learnt").json[0]["info"]["input"]


@pytest.mark.parametrize(
    ("name", "version", "mpy", "words"),
    [
        ("micropython", [1, 22, 2], 4614, "MicroPython 1.22.2, and picohop needs 1.23"),
        ("micropython", [1, 25, 0], 774, "without viper"),
        ("circuitpython", [9, 2, 0], 774, "runs CircuitPython"),
    ],
)
def test_unsuitable_interpreters(name, version, mpy, words):
    with pytest.raises(picohop.PicohopError, match=words):
        checks.check_platform(Platform(name, version, mpy, 200_000, 4096, 300), "COM3")


def test_code_is_compiled_only_for_a_board_that_can_load_it():
    assert bundle.architecture_for(4870) == "armv6m"  # a Pico
    assert bundle.architecture_for(7942) == "armv6m"  # a Pico 2
    assert bundle.architecture_for(4871) is None  # a later format
    assert "picohop_board/network/bits_thumb.mpy" not in bundle.firmware("x64")


RISC_V = 11 << 10 | 3 << 8 | 6


def test_risc_v_gets_no_code_from_a_compiler_before_1_28(monkeypatch):
    def board(minor, mpy=RISC_V):
        return Platform("micropython", [1, minor, 0], mpy, 480_000, 4096, 700)

    assert bundle.architecture_for(RISC_V) == "rv32imc"
    monkeypatch.setattr(bundle, "_compiler", lambda: ((1, 27), (6, 3)))
    assert bundle.architecture_for(RISC_V) is None
    assert bundle.architecture_for(4870) == "armv6m"
    with pytest.raises(picohop.PicohopError, match="miscompiles viper"):
        checks.check_source(board(27), "COM3")
    checks.check_source(board(28), "COM3")
    checks.check_source(board(23, 4870), "COM3")


@pytest.mark.unix
def test_without_mpy_cross_the_board_gets_source(flashable, monkeypatch):
    port = flashable("unix", serving(architecture="x64"))
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    monkeypatch.setattr(bundle, "_compiler", bundle._compiler.__wrapped__)
    assert flash(port, "other.hop").json[0]["proof"]["label"] == "O"
    assert tree(port.board.folder) == serving("other.hop")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["shapes.hop", "-p", "sim://shapes.hop"], "picohop export MODEL DIR"),
        (["missing.hop"], "cannot read the model"),
        (["shapes.hop", "--shape", "4x4"], "not both"),
        (["shapes.hop", "--rule", "hebb"], "go with --shape"),
        (["wide.hop", "--wiring", "keypad.toml"], "keypad.toml"),
        (["shapes.hop"], "no Pico was found"),
    ],
)
def test_mistakes_get_one_line(arguments, words):
    ran = run_cli("flash", *arguments, ok=False)
    assert words in ran.stderr
    assert len(ran.stderr.splitlines()) == 1


def test_with_no_model_on_either_side(flashable):
    port = flashable("virtual", {"main.py": bundle.main_file()})
    assert "give a MODEL" in flash(port, ok=False).error
    with pytest.raises(BoardError, match="needs flashing"):
        Board.open(port.name)


def test_greys_learnt_under_levels_train_back_to_the_same_units(flashable):
    save_model("grey.hop", SHAPES, "dense", levels=2)
    port = flashable("virtual", serving("grey.hop"))
    grid = ask(port, "learn dusk " + "/".join(["-1,0,1,0"] * 4))["grid"]
    run_cli("pull", "-p", port.name, "-o", "dusk.txt")
    again = picohop.train(picohop.read_patterns("dusk.txt"), "dense", levels=2)
    assert "".join(np.where(again.patterns[0] > 0, "#", ".")) == "".join(grid) == "..#.###." * 4
