"""The largest models that a board's heap plan accepts, and boards that run them."""

import bisect
import json
import re
import tomllib
from contextlib import contextmanager
from functools import cache

import numpy as np

from picohop import wiring
from picohop.install import bundle
from picohop.model import Model
from picohop.network.weights import Weights
from picohop_board.common import heap_plan
from picohop_board.common.model_data import ModelData
from support.mix import PATIENCE
from support.tiers import new_board

UNIX_HEAP = "270K"
LABELS = 10

SENSOR = b"""
frames = 0
def act(event):
    pass
def read():
    global frames
    frames += 1
    return [(pixel + frames // 8) %% 2 for pixel in range(%d)]
"""
BALLAST = b"""
from picohop_board import app, heap
def loop(session, loop=app._loop):
    heap.unload()
    ballast = [bytearray(500) for _ in range(%d // 500)]
    loop(session)
app._loop = loop
app.serve()
"""
INPUTS = {
    "function": 'kind = "function"\nmodule = "sensor"',
    "cursor": 'kind = "cursor"\nrows = [0, 1, 2, 3]\ncolumns = [6, 7, 8, 9]',
}
DISPLAYS = {
    "ssd1306": 'kind = "ssd1306"\nsda = 4\nscl = 5',
    "ws2812": 'kind = "ws2812"\npin = 16\nwidth = 32\nheight = 32',
}

OUTPUTS = {
    "pin": 'kind = "pin"\npin = 14\nlabel = "p0"\nfor_ms = 100',
    "servo": 'kind = "servo"\npin = 18\nangles = { p0 = 90, p1 = 180 }\nrelax = true',
    "buzzer": 'kind = "buzzer"\npin = 20\ntones = { p0 = 440 }',
    "uart": 'kind = "uart"\ntx = 12',
    "call": 'kind = "function"\nmodule = "sensor"',
}


def wiring_of(parts, model):
    """The checked wiring of an input, and any display and outputs. It reads one frame only."""
    if not parts:
        return None
    text = f"[input]\n{INPUTS[parts[0]]}\n[board]\ninterval_ms = 3600000\n"
    for kind in parts[1:]:
        if kind in DISPLAYS:
            text += f"[display]\n{DISPLAYS[kind]}\n[buttons]\nlearn = 15\n"
        else:
            text += f"[[output]]\n{OUTPUTS[kind]}\n"
    return wiring.check(tomllib.loads(text), model, "wiring.toml")


def random_model(engine, shape, count, labels=LABELS, **more):
    rng = np.random.default_rng(count)
    ink = 0.06 if engine == "dense" else 0.5  # the emulator is slow to start on much ink
    patterns = np.where(rng.random((count, shape[0] * shape[1])) < ink, 1, -1).astype(np.int8)
    names = tuple(f"p{row % labels}" for row in range(count))
    if engine != "matrix":
        return Model(shape, engine, patterns, names, **more)
    weights = patterns.T.astype(int) @ patterns
    np.fill_diagonal(weights, 0)
    units = len(weights)
    network = Weights.of(weights, np.zeros(units, int), np.ones(units, int), np.arange(units))
    return Model(shape, "sweep", patterns, names, network)


def needed(*case, **setting):
    return planned(0, *case, **setting).needed


def planned(free, tier, engine, shape, count, parts=(), source=False):
    """What the plan says of a `random_model`, on this tier."""
    sizes = ModelData("sweep" if engine == "matrix" else engine, shape[1], shape[0])
    sizes.count = count
    checked = parts and wiring_of(parts, random_model("dense", (1, 1), 1))
    wired = heap_plan.wiring_cost(checked, sizes, source) if parts else 0
    scale, labels = 2 if tier == "unix" else 1, min(count, LABELS)
    matrix = engine == "matrix" or (engine == "hebb" and count < 100 and sizes.units < 512)
    setting = matrix, labels, 3 * labels - 1, 0, wired, source, scale
    return heap_plan.plan(free, sizes, *setting)


def largest(tier, engine, parts=(), source=False, shape=(32, 32)):
    """The largest matrix, or the most patterns of `shape`, or with no shape the largest grid."""
    free = free_heap(tier, source) - 200  # it differs a little with the files on the board
    if engine == "matrix":
        shapes = sorted(((h, w) for h in range(8, 25) for w in range(h, 33)), key=np.prod)
        options = [(shape, 8) for shape in shapes]
    elif shape:
        options = [(shape, count) for count in range(1, 4001)]
    else:
        options = [((80, width), 4) for width in range(8, 205)]
    at = bisect.bisect(options, free, key=lambda each: needed(tier, engine, *each, parts, source))
    assert 0 < at < len(options)
    return random_model(engine, *options[at - 1])


@cache
def free_heap(tier, source=False):
    """The heap that the board plans for, from what it says of a model that is too big."""
    with running(tier, random_model("dense", (64, 64), 420), source=source) as board:
        short = re.search(r"(\d+) bytes too big", info(board)["problem"])
    return needed(tier, "dense", (64, 64), 420, source=source) - int(short[1])


def info(board):
    board.write(b"@0 info\r")
    board.read_until(b'{"tag": 0', PATIENCE)
    return json.loads(b'{"tag": 0' + board.read_until(b"\n", PATIENCE))


@contextmanager
def running(tier, model, parts=(), source=False, files=None, ballast=0, lean=False):
    """A board that serves `model`, and loses `ballast` bytes of heap once it has started."""
    architecture = None if source else {"chip": "armv6m", "unix": "x64"}[tier]
    contents = bundle.board_files(model, None, architecture)
    if lean:
        contents |= bundle.firmware(architecture, lean=True)
    if parts:
        contents["wiring.json"] = json.dumps(wiring_of(parts, model)).encode()
        contents["sensor.py"] = SENSOR % (model.width * model.height)
    if ballast:
        contents["main.py"] = BALLAST % ballast
    with new_board(tier, contents | (files or {}), UNIX_HEAP) as board:
        yield board
