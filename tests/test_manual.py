"""The README and the manual, a page at a time: what they show is run, in order, in an empty folder.

`sh` and `python` blocks are run, and a block with a title is saved under that name. A `console`
block's commands are run against a board, unless they wait for a person or need the reader's own
files or ports; those are only parsed. A typed `recall` must give the answer that is shown. The two
walk-throughs are followed in tests/inputs.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from picohop.cli import COMMANDS, main
from picohop.install import bundle
from picohop.link import Board
from support import run_cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKTHROUGHS = ("classroom.md", "sensors.md")
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
NOT_UNATTENDED = re.compile(r"picohop (monitor|sim) |picohop monitor$|icons|\.ttf")


def parse(words):
    context = click.Context(main)
    command = main.get_command(context, words[0])
    if isinstance(command, click.Group):
        command, words = command.get_command(context, words[1]), words[1:]
    command.make_parser(click.Context(command)).parse_args(words[1:])


def run(command, env, **options):
    done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=600, **options)
    assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell and a pty")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in WALKTHROUGHS], ids=lambda page: page.name
)
def test_what_a_page_shows_works(page, serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = serve("virtual", bundle.firmware() | {"main.py": bundle.main_file()}).name
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PICOHOP_PORT": port}
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "sh":
            run(["sh", "-ec", text], env)
        elif language == "python":
            run([sys.executable, "-c", text], env)
        elif text.startswith("recall ") and Path("shapes.hop").exists():
            typed, *shown = text.replace("... us)", "").splitlines()
            with Board.open(port) as board:
                assert "\n".join(shown) in "\n".join(board.say(typed))
        elif language == "console":
            for line in re.findall(r"^\$ (picohop .*)", text, re.MULTILINE):
                words = shlex.split(line, comments=True)[1:]
                parse(words)
                if not NOT_UNATTENDED.search(line):
                    run_cli(*words, env={"PICOHOP_PORT": port})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_readme_lists_every_page_and_the_manual_every_command():
    readme, *others = (page.read_text("utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert [name for name in COMMANDS if f"picohop {name}" not in readme + "".join(others)] == []


@pytest.mark.parametrize("tier", ["virtual", "unix"])
def test_the_board_example_of_the_api_page_prints_what_it_says(tier, start_board, tmp_path):
    blocks = BLOCK.findall((ROOT / "docs" / "api.md").read_text("utf-8"))
    saved = {title: text for _, title, text in blocks}
    (tmp_path / "shapes.txt").write_text(saved["shapes.txt"])
    run_cli("train", tmp_path / "shapes.txt", "-o", tmp_path / "model.hop")
    files = bundle.firmware() | {"model.hop": (tmp_path / "model.hop").read_bytes()}
    printed = start_board(tier, files).exec(saved["main.py"])
    assert printed.splitlines() == re.findall(r"^print.*  # (.*)", saved["main.py"], re.MULTILINE)
