"""Timings on this computer: the Python API against hopfieldkit, and whole commands."""

import logging
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from hopfieldkit import HopfieldNetwork
from PIL import Image, ImageDraw, ImageFont

import picohop
from benchmarks import Row, against, duration, problem
from picohop.install import flash
from picohop.link import Board
from picohop.link.client import cue_text
from picohop.patterns import Patterns, format_patterns
from picohop.sim import VirtualBoard, open_port

_METER = str(Path(__file__).with_name("meter.py"))
SIZES = ((120, 8), (256, 20), (1024, 80))


def best(*functions: Callable[[], object], repeats: int = 15) -> list[float]:
    """The least time of each. They run by turns, so that a busy spell slows them all."""
    rounds = [[timeit.timeit(each, number=1) for each in functions] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _api(seed: int, units: int, count: int) -> Iterator[Row]:
    patterns, cues = problem(seed, units, count, 2000)
    model, peer = picohop.train(patterns, "hebb"), HopfieldNetwork(units).fit(patterns)
    theirs, one, many = best(
        lambda: [peer.recall(cue, order="sequential") for cue in cues[:100]],
        lambda: [model.recall(cue) for cue in cues[:100]],
        lambda: model.recall_many(cues),
    )
    yield against(f"One cue, N = {units}", one / 100, "hopfieldkit", theirs / 100)
    name = f"`recall_many`, a cue, N = {units}"
    yield against(name, many / len(cues), "hopfieldkit", theirs / 100)
    if units > 120:
        ours, theirs = best(
            lambda: picohop.train(patterns, "hebb").weights,  # which checks stability
            lambda: HopfieldNetwork(units).fit(patterns),
        )
        yield against(f"Hebb `train` and check, N = {units}", ours, "hopfieldkit", theirs)


def command_cost(line: str, stdin: str = "", repeats: int = 3) -> tuple[float, float]:
    """The seconds and the peak megabytes of one `picohop` command, at its best."""
    runs = []
    Path("stdin").write_text(stdin)
    # An installed package has its bytecode, whatever this shell says about writing it.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    for _ in range(repeats):
        Path("log.csv").unlink(missing_ok=True)
        with Path("stdin").open() as source:
            command = [sys.executable, _METER, sys.executable, "-m", "picohop", *line.split()]
            seconds, megabytes = subprocess.check_output(command, stdin=source, env=env).split()
        runs.append((float(seconds), float(megabytes)))
    return min(runs)


def timed_command(line: str, stdin: str = "", repeats: int = 3) -> str:
    """The same, as a cell of a table."""
    seconds, megabytes = command_cost(line, stdin, repeats)
    return f"{duration(seconds)}, {megabytes:.0f} MB"


def _glyphs() -> picohop.Model:
    """The 94 printable ASCII characters of Pillow's own bitmap font, less any that look alike."""
    pictures = {}
    for char in map(chr, range(33, 127)):
        image = Image.new("1", (8, 13))
        ImageDraw.Draw(image).text((1, 1), char, 1, ImageFont.load_default_imagefont())
        pictures[image.tobytes()] = char, np.array(image)
    labels, glyphs = zip(*pictures.values(), strict=True)
    return picohop.train(np.array(glyphs), labels=labels)


def _commands(seed: int) -> Iterator[Row]:
    glyphs = _glyphs()
    glyphs.save("glyphs.hop")
    yield "`picohop --help`", duration(command_cost("--help")[0]), ""
    yield "`picohop demo`", duration(command_cost("demo")[0]), ""
    seconds = command_cost("inspect glyphs.hop")[0]
    yield f"`picohop inspect`, {len(glyphs.labels)} glyphs", duration(seconds), ""

    patterns, cues = problem(seed, 256, 20, 20_000)
    picohop.train(patterns, "hebb", shape=(16, 16)).save("model.hop")
    with Board.open("sim://model.hop") as board:
        seconds = best(lambda: [board.recall(100 * cue) for cue in cues[:200]], repeats=3)[0] / 200
    yield "Virtual board, N = 256", f"{1 / seconds:.0f} recalls a second", ""

    def at_two_sizes(name: str, run: Callable[[int], str], usual: int) -> Row:
        return f"{name}, {10 * usual:,} cues", run(10 * usual), f"{usual:,} cues: {run(usual)}"

    def recall_text(count: int) -> str:
        pictures = cues[:count].reshape(-1, 16, 16).astype(np.float32)
        Path("cues.txt").write_text(format_patterns(Patterns(pictures, ("cue",) * count)))
        return timed_command("recall cues.txt -m model.hop --json")

    def recall_table(count: int) -> str:
        np.savetxt("cues.csv", cues[:count], "%d", ",")
        return timed_command("recall cues.csv -m model.hop --json")

    def monitor(count: int) -> str:
        typed = "".join(f"recall {cue_text(100 * cue)}\n" for cue in cues[:count])
        return timed_command(f"monitor -p sim://model.hop --log log.csv --count {count}", typed)

    yield at_two_sizes("`recall` of pattern text", recall_text, 2000)
    yield at_two_sizes("`recall` of a CSV file", recall_table, 2000)
    yield at_two_sizes("`monitor --log`", monitor, 300)


def _flash() -> Row:
    Path("board").mkdir()
    with VirtualBoard("board") as board, open_port(board.line) as port:
        flash.flash(picohop.load("glyphs.hop"), port.name, print)
        report = flash.flash(picohop.load("model.hop"), port.name, print)
    return "`flash` with a new model copies", ", ".join(report.copied), ""


def rows(seed: int) -> Iterator[Row]:
    logging.getLogger("picohop").setLevel(logging.ERROR)  # Hebb drops a few at the largest size
    for units, count in SIZES:
        yield from _api(seed, units, count)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from _commands(seed)
        yield _flash()
