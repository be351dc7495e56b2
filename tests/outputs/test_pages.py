"""The manual's two projects with outputs, followed line by line, and its programs."""

import re
from pathlib import Path

import pytest

from support import run_cli
from support.bench import VirtualBench
from support.models import tree
from support.outputs import KEYPAD, MODEL, L, T, module, output, relay, states

DOCS = Path(__file__).parents[2] / "docs"
CUP = "..../.##./.##./...."


def program(title):
    page = (DOCS / "outputs.md").read_text(encoding="utf-8")
    return page.partition(f'```python title="{title}"\n')[2].partition("```")[0]


@pytest.mark.parametrize("page", ["box.md", "gesture.md"])
def test_a_project_goes_as_its_page_says(page, flashable, cleanup, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port, bench = flashable("virtual"), None
    blocks = re.findall(r"```console\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    steps = re.split(r"^(\$|sim>) (.*)\n", "".join(blocks), flags=re.MULTILINE)[1:]
    for prompt, typed, shown in zip(steps[::3], steps[1::3], steps[2::3], strict=True):
        if prompt == "$":
            run_cli(*typed.split()[1:], env={"PICOHOP_PORT": port.name})
            continue
        if not bench:  # what was flashed, on a board whose clock we hold
            bench = VirtualBench(tmp_path / "flashed", tree(port.board.folder))
            cleanup.enter_context(bench.board)
            bench.run(1)
        said = bench.look() if typed == "look" else bench.play(typed, then=1.5).splitlines()
        for line in shown.splitlines():
            start = line.removesuffix(" ...")
            assert any(each.startswith(start) if start != line else each == line for each in said)
    assert bench


def test_a_listener_switches_a_relay_and_the_serial_commands_still_work(bench):
    mat = bench("multiplexer", files={"main.py": program("main.py")})
    mat.calibrate()
    for command, closed in [
        ("shade " + CUP, 1), ("shade ##../##../##../##..", 0), ("shade " + CUP, 1),
        ("unplug 1", 0), ("plug", 1), ("shade none", 0), ("shade " + CUP, 1),
    ]:  # fmt: skip
        mat.play(command, then=1.2)
        assert mat.ask("recall " + CUP)["label"] == "cup"
        assert mat.circuit.pins.driven[15] == closed
    mat.board.write(b"\x03")
    assert "picohop has stopped" in mat.run(0.1)
    assert mat.circuit.pins.driven == {15: 0}


def test_a_listener_has_an_outputs_rules_and_works_beside_others(bench):
    main = (
        "from picohop_board.app import serve\nserve(listener=lambda event: 1 / (not event.label))"
    )
    keys = bench(KEYPAD + relay(), MODEL, files={"main.py": main})
    assert "Note" not in keys.play("press #.../#.../#.../###.", then=2)
    assert "Note: main.<lambda>() failed with ZeroDivisionError" in keys.play("press 16", then=2)
    assert states(keys) == ["off", "on"]


MOCKS = {
    "network.py": """
STA_IF = 0
class WLAN:
    def __init__(self, interface): pass
    def active(self, on): pass
    def connect(self, name, password): pass
""",
    "lib/umqtt/simple.py": """
published, reachable = [], True
class MQTTClient:
    def __init__(self, client_id, server): pass
    def connect(self, clean_session=True, timeout=None):
        if not reachable:
            raise OSError(113)
    def publish(self, topic, msg, retain=False, qos=0): published.append((topic, msg))
    def disconnect(self): pass
""",
}


def test_the_mqtt_example_publishes_to_a_mock_client_and_outlives_its_network(bench):
    files = MOCKS | {"publish.py": program("publish.py")}
    keys = bench(KEYPAD + output("function", module='"publish"'), MODEL, files=files)
    keys.play("press " + L, then=3)
    client = module(keys, "umqtt.simple")
    for client.reachable in (False, False, True):
        keys.play("press " + T, then=3)
    assert client.published == [(b"picohop/label", b"L"), (b"picohop/label", b"T")]
    assert keys.output.count("Note: publish.act() failed with OSError") == 1
