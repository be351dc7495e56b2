"""Timings on the emulated Pico, by its own cycle count, with the firmware as `flash` leaves it."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits

import picohop
from benchmarks import Row, against, duration, problem
from picohop import wiring
from picohop.examples import bundled
from picohop.install import bundle
from picohop.link.client import cue_text
from picohop.patterns import noise
from picohop.sim.chip import Chip

TOOLS = Path(__file__).parents[1]
_LOOPS = "picohop_board/network/loops"
_KEYPAD: Any = {"input": {"kind": "cursor", "rows": [0, 1, 2, 3], "columns": [6, 7, 8, 9]}}
_FONT = "capitals-8x13.txt"
PATIENCE = 3600  # seconds: the emulator is 30 to 100 times slower than the chip


@cache
def _yardsticks() -> dict[str, bytes]:
    """Each function of baselines.c as machine code."""
    with tempfile.TemporaryDirectory() as folder:

        def run(tool: str, *arguments: object) -> None:
            subprocess.run([f"arm-none-eabi-{tool}", *map(str, arguments)], check=True, cwd=folder)

        flags = ["-O2", "-mcpu=cortex-m0plus", "-mthumb", "-ffunction-sections", "-c"]
        run("gcc", *flags, TOOLS / "baselines.c")
        for name in ("textbook", "general", "nearest"):
            run("objcopy", "-O", "binary", "-j", f".text.{name}", "baselines.o", f"{name}.bin")
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.bin")}


class Bench(Chip):
    """A chip with a model, its cues and the yardsticks, and no main.py."""

    def __init__(self, model: picohop.Model, levels: NDArray[Any], viper: bool = False) -> None:
        files = bundle.firmware("armv6m") | _yardsticks()
        if viper:
            for name in [name for name in files if name.endswith("_thumb.mpy")]:
                del files[name]
            source = bundle.firmware()[_LOOPS + ".py"]
            files[_LOOPS + ".py"] = source + b"THUMB = False\n"  # source hides the compiled file
        for script in (TOOLS / "board").glob("*.py"):
            files[script.name] = script.read_bytes()
        cues = levels.astype(np.int8).tobytes()
        super().__init__(files | {"model.hop": model.to_bytes(), "cues.bin": cues})

    def value(self, call: str, module: str = "speed") -> str:
        return self.exec(f"import {module}\nprint({module}.{call})", PATIENCE).strip()

    def seconds_for(self, call: str) -> float:
        return float(self.value(call)) / 1e6


def _versus_c(
    name: str, model: picohop.Model, cues: NDArray[Any], function: str, **how: Any
) -> Row:
    plain, order = bool((abs(cues) == 100).all()), how.pop("order", None)
    with Bench(model, cues, **how) as bench:
        ours = bench.seconds_for(f"ours({len(cues)}, {order!r}, {plain})")
        theirs = bench.seconds_for(f"in_c({function!r}, {len(cues)}, {order!r})")
    peer = "C scan" if function == "nearest" else "textbook C"
    return against(name, ours, peer, theirs)


def _hebb(seed: int, *sizes: Any) -> tuple[picohop.Model, NDArray[Any]]:
    patterns, cues = problem(seed, *sizes)
    return picohop.train(patterns, "hebb"), 100 * cues


def _recall(seed: int) -> Iterator[Row]:
    model, cues = _hebb(seed, 256, 20, 40)
    sweep, rng = picohop.train(model.patterns, "sweep"), np.random.default_rng(seed)
    yield _versus_c("N = 256, P = 20, 10% noise, Hebb", model, cues, "textbook")
    yield _versus_c("The same, `sweep`", sweep, cues, "general")
    yield _versus_c("Hebb, viper forms only", model, cues, "textbook", viper=True)
    with Bench(sweep, cues) as bench:
        first, theirs = (bench.seconds_for(c) for c in ("afresh(40)", "in_c('general', 40)"))
        yield against("`sweep`, each just after a collection", first, "textbook C", theirs)
    with Bench(model, cues) as bench:
        first, theirs = (bench.seconds_for(c) for c in ("afresh(40)", "in_c('textbook', 40)"))
        yield against("Hebb, each just after a collection", first, "textbook C", theirs)
        ours = bench.seconds_for("ours(40)")
        for peer, call in (
            ("plain MicroPython", "in_python(False, 1)"),
            ("textbook viper", "in_python(True, 4)"),
            ("nearest-pattern scan in C", "in_c('nearest', 40)"),
        ):
            yield against("Hebb, as in the first row", ours, peer, bench.seconds_for(call))
    yield _versus_c("N = 120, P = 8, 25%", *_hebb(seed, 120, 8, 100, 0.25), "textbook")
    yield _versus_c("N = 64, P = 5, 10%", *_hebb(seed, 64, 5, 100), "textbook")
    with Bench(*_hebb(seed, 64, 5, 40)) as bench:
        first, theirs = (bench.seconds_for(c) for c in ("afresh(40)", "in_c('textbook', 40)"))
    yield against("The same, each just after a collection", first, "textbook C", theirs)
    few = cues[:10]
    yield _versus_c("N = 256, random order", model, few, "general", order="random")
    greys = np.rint(few * rng.uniform(0.1, 1, few.shape))
    yield _versus_c("N = 256, grey cues", model, greys, "general")
    yield _versus_c("N = 256, 30% unknown", model, noise.hide(few, 0.3, rng), "general")
    yield _versus_c("N = 256, coin tosses", model, noise.flip(few, 0.5, rng), "textbook")


def _from_patterns(seed: int, mnist: Path | None) -> Iterator[Row]:
    patterns, cues = problem(seed, 256, 100, 40)
    dense = picohop.train(patterns, "dense")
    yield _versus_c("`dense`, N = 256, P = 100", dense, 100 * cues, "nearest")
    images, labels = load_digits(return_X_y=True)
    digits = picohop.train(images[:1000], labels=labels[:1000], shape=(8, 8))
    cases = [
        ("An 8x13 capital, moved 2 pixels", *_moved_capitals(seed)),
        ("An 8x8 grey digit, by `prototypes`", digits, digits.encode(images[1000:1100])),
        ("Hebb from patterns, 64x64, P = 100", *_hebb(seed, 4096, 100, 3)),
    ]
    if mnist:
        taught, unseen = (
            picohop.read_patterns(next(mnist.glob(f"{part}-images*")), limit=60_000)
            for part in ("train", "t10k")
        )
        model = picohop.train(taught)
        picks = np.random.default_rng(seed).choice(len(unseen.labels), 100)
        cases.append(("An MNIST digit, centring included", model, model.encode(unseen)[picks]))
    for name, model, levels in cases:
        with Bench(model, levels) as bench:
            yield name, duration(bench.seconds_for(f"ours({len(levels)})")), ""


def _moved_capitals(seed: int) -> tuple[picohop.Model, NDArray[Any]]:
    model, rng = picohop.train(picohop.read_patterns(bundled()[_FONT])), np.random.default_rng(seed)
    pictures = np.pad(
        model.patterns.reshape(-1, *model.shape), [(0,), (2,), (2,)], constant_values=-1
    )
    moves = zip(rng.choice([0, 4], len(pictures)), rng.integers(1, 4, len(pictures)), strict=True)
    cues = [
        picture[top : top + model.height, left : left + model.width].ravel()
        for picture, (top, left) in zip(pictures, moves, strict=True)
    ]
    return model, 100 * np.array(cues)


def _release_keys(chip: Chip) -> None:
    for pin in _KEYPAD["input"]["columns"]:
        chip.mcu.gpio[pin].set_input_value(True)


def _whole_board(seed: int) -> Iterator[Row]:
    patterns, cues = problem(seed, 256, 20, 1000)
    model = picohop.train(patterns, "hebb", shape=(16, 16))
    requests = [f"@1 recall {cue_text(100 * cue)}\n".encode() for cue in cues]
    files = bundle.board_files(model, None, "armv6m")
    keypad = json.dumps(wiring.check(_KEYPAD, model, "wiring.toml")).encode()
    for name, more in (("nothing", {}), ("a keypad", {bundle.WIRING: keypad})):
        with Chip(files | more) as chip:
            chip.call(partial(_release_keys, chip))
            chip.ask(b"", PATIENCE)  # its greeting
            chip.ask(requests[0], PATIENCE)
            if not more:
                yield "Power-on to first answer, N = 256", duration(chip.seconds), ""
            times = [chip.ask(request, PATIENCE)[1] for request in requests]
        usual, overall, worst = (duration(summary(times)) for summary in (median, mean, max))
        yield f"A tagged 16x16 request, {name} wired", overall, f"median {usual}, worst {worst}"
    patterns, cues = problem(seed, 64, 5, 1)
    with Bench(picohop.train(patterns, "hebb", shape=(8, 8)), 100 * cues) as bench:
        rate = float(bench.value("frames_a_second()", "scan"))
        yield "8x8 key matrix, scan and recall", f"{rate:.0f} frames a second", ""
        growth = bench.value("heap_growth(10_000)")
        yield "Heap growth after 10,000 recalls", f"{growth} bytes", ""
        allocate = bench.value("recall_allocates()") == "True"
        yield "Allocations in a recall, but for its result", "some" if allocate else "none", ""


def rows(seed: int, mnist: Path | None = None) -> Iterator[Row]:
    yield from _recall(seed)
    yield from _from_patterns(seed, mnist)
    yield from _whole_board(seed)
