"""`[[output]]` tables: what is let in, what each mistake is told, and what `flash` checks."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from picohop import PicohopError, wiring
from support import run_cli
from support.models import SHAPES, ask, model_of
from support.outputs import KEYPAD, MODEL, SENSOR, output, relay

SERVO = output("servo", pin=16, angles="{ L = 90 }")
MODULES = '[display]\nkind = "max7219"\ndin = 19\nclk = 18\ncs = 17\n'


def load(text, model=MODEL):
    checked = wiring.check(tomllib.loads(text), model, "pad.toml")
    return checked, wiring.check_labels(checked, model, "pad.toml")


@pytest.mark.parametrize(
    "text",
    [
        relay().replace("[[output]]", "[output]"),
        relay().upper(),
        relay().replace('"pin"', '"relay"').replace("15", '"GP15"').replace('"L"', '["L "]'),
        relay(for_ms=3000.0),
    ],
)
def test_ways_of_typing_it_change_nothing(text):
    assert load(KEYPAD + text) == load(KEYPAD + relay())


def test_only_a_drawing_gets_a_time_by_default_and_no_outputs_leave_no_trace():
    assert "for_ms" not in load(SENSOR + relay())[0]["output"][0]
    assert "for_ms" not in load(KEYPAD + relay(toggle="true"))[0]["output"][0]
    assert "output" not in load(KEYPAD)[0]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (relay().replace("output", "outputs"), "[outputs]: no such section: did you mean output?"),
        (relay() + relay(), "[output 2] pin: GP15 is already used in [output 1] pin"),
        (relay(pin=2), "[output 1] pin: GP2 is already used in [input] rows"),
        (output("pin", pin=15), "[output 1] label: it is missing"),
        (output("pin", pin=15, label="true"), "label: True is not a label"),
        (relay(""), "[output 1] label: the label is empty"),
        (relay("a\\nb"), "label: the label holds the control character"),
        (relay("l"), "[output 1] label: the model has no label 'l': did you mean 'L'?"),
        (relay("open"), "the model has no label 'open': use one of 'X', 'T', 'L'; or teach it"),
        (relay("1"), "the model has no label '1'"),
        (relay(for_ms=3), "for_ms: 3 will not do: give a whole number from 10"),
        (relay(accept='"all"'), "accept: 'all' is not known"),
        (SERVO.replace("{ L = 90 }", "90"), "angles: 90 will not do: give a number for each label"),
        (SERVO.replace("90", "270"), "angles: 270 will not do: give a number from 0 to 180"),
        (SERVO.replace("L", "Q"), "[output 1] angles: the model has no label 'Q'"),
        (SERVO + SERVO.replace("16", "0"), "GP0 shares its PWM with the servo on GP16"),
        (SERVO + output("buzzer", pin=17, tones="{ L = 440 }"), "GP17 shares its PWM"),
        (output("uart", tx=15), "tx: GP15 cannot be a UART's TX"),
        (output("uart", tx=0, rx=21), "rx: GP21 cannot be RX for GP0: use GP1"),
        (output("uart", tx=0) + output("uart", tx=12), "needs the UART that [output 1] uses"),
        (output("uart", tx=0) + relay(pin=1), "a UART takes the pin after tx as its rx"),
        (output("function", module='"main"'), "module: the board has its own use"),
        (MODULES + "width = 12", "[display] width: it is in LEDs, 8 to a module"),
        (MODULES + "width = 64\nheight = 64", "[display] width: use at most 16 modules"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_a_mistake_names_the_output_the_key_and_the_fix(text, told):
    with pytest.raises(PicohopError) as caught:
        load(KEYPAD + text)
    assert str(caught.value).startswith("pad.toml: [") and told in str(caught.value)


def test_what_may_share_or_be_learnt_is_let_in():
    assert load(KEYPAD + SERVO + SERVO.replace("16", "17"))[1] == []
    for learns in ("hold_to_learn = true\n", "[buttons]\nlearn = 0\n"):
        (note,) = load(KEYPAD + learns + output("pin", pin=15, label=1))[1]
        assert note == "An output waits for 1, which the board has yet to learn."


def test_a_label_that_no_drawing_could_match_exactly_is_refused():
    off_centre = replace(model_of({"L": "#.../##../..../...."}, "dense"), upright=True)
    with pytest.raises(PicohopError, match="no input can match 'L' exactly"):
        load(KEYPAD + relay(), off_centre)
    assert load(KEYPAD + relay(accept='"sure"'), off_centre)[1] == []


@pytest.fixture
def flash(flashable, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    MODEL.save("shapes.hop")

    def run(*arguments, **options):
        return run_cli("flash", *arguments, "-p", run.port.name, **options)

    run.port = flashable("virtual")
    return run


def test_flash_wants_the_label_in_the_model_or_the_lessons_or_an_empty_model(flash):
    Path("box.toml").write_text(KEYPAD + relay("open") + output("function", module='"mine"'))
    Path("mine.py").write_text("def act(event):\n    pass\n")
    folder = flash.port.board.folder
    assert "no label 'open'" in flash("shapes.hop", "--wiring", "box.toml", ok=False).error
    assert not (folder / "wiring.json").exists()
    ran = flash("--shape", "4x4", "--wiring", "box.toml")
    assert "yet to learn" in ran.stdout + ran.stderr and (folder / "mine.py").exists()
    assert "that is kept: [output 1] label" in flash("shapes.hop", ok=False).error
    ask(flash.port, "learn open ##../..../..../....")
    flash("shapes.hop")
    assert ask(flash.port, "list")["labels"] == [*SHAPES, "open"]
    assert json.loads((folder / "wiring.json").read_text())["output"][0]["label"] == ["open"]


def test_export_and_sim_refuse_it_too(flash):
    Path("box.toml").write_text(KEYPAD + relay("open"))
    for command in (("export", "shapes.hop", "out"), ("sim", "shapes.hop")):
        assert "no label 'open'" in run_cli(*command, "--wiring", "box.toml", ok=False).error
