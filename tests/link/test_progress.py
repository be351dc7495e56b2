"""On a terminal, a slow command keeps one line that says what it is doing, and then wipes it."""

import importlib
import re
import sys

import pytest

from picohop.cli import main
from support import wait_until
from support.models import ask, serving


@pytest.mark.parametrize(
    ("command", "arguments", "doing"),
    [
        ("flash", ["other.hop"], "Reaching the board"),
        ("export", ["other.hop", "board"], "Exporting to board"),
        ("pull", [], "Reading the board"),
        ("remove", ["--yes"], "Removing picohop"),
    ],
)
def test_a_slow_command(flashable, monkeypatch, capsys, command, arguments, doing):
    port = flashable("virtual", serving())
    ask(port, "learn ring .##./#..#/#..#/.##.")
    module = importlib.import_module(f"picohop.cli.{command}")
    work, heard = getattr(module, command), []

    def shown():
        heard.append(capsys.readouterr().err)
        return re.search(rf"{doing} \(\d+ s\)", "".join(heard))

    def slowly(*arguments, **options):
        wait_until(shown)
        return work(*arguments, **options)

    monkeypatch.setenv("PICOHOP_PORT", port.name)
    monkeypatch.setattr(module, command, slowly)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main([command, *arguments], standalone_mode=False)
    shown()
    *kept, last = (line.rpartition("\r")[2] for line in "".join(heard).split("\n"))
    assert not last
    assert not [line for line in kept if re.search(r"Copying|\(\d+ s\)", line)]
    saved = [line for line in kept if line.startswith("What the board has learnt is in")]
    assert len(saved) == (command in ("flash", "remove"))
