"""When a main.py of the user's is why a board says nothing, the commands say so."""

import pytest

from picohop.sim.launch import write_files
from support import run_cli, start_cli
from support.bench import wired_files
from support.outputs import KEYPAD, MODEL

LOOP = b"""
from picohop_board.memory import Memory
from picohop_board.station import Station
for event in Station(Memory.load()).events():  # no serve() here
    pass
"""
CRASH = b"import picohop_board\nrelay.on()\n"


def board_with(main):
    return wired_files(KEYPAD, MODEL) | {"main.py": main}


@pytest.mark.parametrize(
    ("main", "told"),
    [
        (LOOP, "running a main.py of its own. One that uses picohop takes commands only if"),
        (CRASH, "its main.py stops with \"NameError: name 'relay' is not defined\""),
        (b"import picohop_board\n", "its own ends without calling serve()"),
    ],
    ids=["loop", "crash", "end"],
)
def test_record_names_the_main_py(serve, tmp_path, main, told):
    port = serve("virtual", board_with(main))
    arguments = "record", "cup", "-p", port.name, "-o", tmp_path / "cup.txt"
    assert told in run_cli(*arguments, env={"PICOHOP_TIMEOUT": "3"}, ok=False).error


def test_flash_says_that_the_main_py_which_it_keeps_takes_no_commands(
    flashable, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    ran = run_cli("flash", "-p", flashable("virtual", board_with(LOOP)).name)
    assert "It does not call serve()" in ran.stdout + ran.stderr


@pytest.mark.parametrize("tier", ["virtual", "chip"])
def test_sim_shows_a_main_py_that_crashes_at_the_start(tmp_path, tier):
    write_files(tmp_path, board_with(CRASH))
    with start_cli("sim", tmp_path, *["--chip"] * (tier == "chip")) as process:
        said = ""
        while "NameError" not in said:
            said += process.stderr.readline() or pytest.fail(said)
    assert "The board's program has stopped:" in said and 'File "main.py", line 2' in said
