"""Timings of real cues, prototypes, large pictures and files, at a usual size and ten times it."""

import gzip
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import scipy.io  # type: ignore[import-untyped]
from numpy.typing import NDArray
from PIL import Image
from sklearn.datasets import load_digits

import picohop
from benchmarks import Row, duration, problem
from benchmarks.host import best, timed_command
from picohop.patterns import Patterns, format_patterns
from picohop.training import real_cues

HEADINGS = ("Usual", "Ten times")

Pictures = NDArray[np.uint8]
"""Count x 16 x 16, of 0 and 1."""


def _real_cues(seed: int, count: int) -> dict[str, str]:
    """Random figures of 6x10 on a grid of 8x13, so that they have room to move."""
    figures = problem(seed, 60, count, 0)[0].reshape(-1, 10, 6) > 0
    model = picohop.train(np.pad(figures, ((0, 0), (1, 2), (1, 1))), "dense", shift=2)
    found = {}
    for cues in real_cues.spoil(model, 1000, np.random.default_rng(seed)):
        alone, together = best(
            partial(_each_alone, model, cues.signs[:100]), partial(model.recall_many, cues.signs)
        )
        found[cues.kind] = f"{duration(alone / 100)}, {duration(together / len(cues.signs))}"
    return found


def _each_alone(model: picohop.Model, cues: NDArray[np.int8]) -> None:
    for cue in cues:
        model.recall(cue)


def _prototypes(seed: int, count: int) -> str:
    """scikit-learn's digits, enlarged to 24x24 and put anywhere on a grid of 28x28."""
    digits, rng = load_digits(), np.random.default_rng(seed)
    rows = rng.integers(len(digits.target), size=count)
    large = np.pad(digits.images[rows].repeat(3, 1).repeat(3, 2), ((0, 0), (2, 2), (2, 2)))
    pictures = [np.roll(each, rng.integers(-2, 3, 2), (0, 1)) for each in large]
    np.savez("digits.npz", x=np.array(pictures, np.uint8), y=digits.target[rows])
    return timed_command("train digits.npz -o digits.hop --rule prototypes", repeats=1)


def _large(seed: int, count: int) -> tuple[str, str]:
    np.save("large.npy", problem(seed, 128 * 128, count, 0)[0].reshape(-1, 128, 128))
    return timed_command("train large.npy -o large.hop"), timed_command("inspect large.hop")


def _text(path: Path, pictures: Pictures) -> None:
    labels = tuple(map(str, range(len(pictures))))
    path.write_text(format_patterns(Patterns(pictures * np.float32(2) - 1, labels)))


def _source(path: Path, pictures: Pictures) -> None:
    packed = np.packbits(pictures).reshape(len(pictures), -1)
    lines = (f"byte p{n}[] = {{{', '.join(map(hex, row))}}};\n" for n, row in enumerate(packed))
    path.write_text("".join(lines))


def _workbook(path: Path, pictures: Pictures) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for picture in pictures:
        sheet.append(picture.ravel().tolist())
    book.save(path)


def _idx(path: Path, pictures: Pictures) -> None:
    header = np.array([0x803, *pictures.shape], ">u4")
    path.write_bytes(gzip.compress(header.tobytes() + (255 * pictures).tobytes()))


def _images(path: Path, pictures: Pictures) -> None:
    path.mkdir(exist_ok=True)
    for number, picture in enumerate(pictures):
        Image.fromarray(255 * picture).save(path / f"{number}.png")


_FILES: dict[str, tuple[str, Callable[[Path, Pictures], object]]] = {
    "pattern text": ("set.txt", _text),
    "CSV": ("set.csv", lambda path, x: np.savetxt(path, x.reshape(len(x), -1), "%d", ",")),
    "JSON": ("set.json", lambda path, x: path.write_text(json.dumps(x.tolist()))),
    "C source": ("set.h", _source),
    "`.xlsx`": ("set.xlsx", _workbook),
    "`.npy`": ("set.npy", np.save),
    "`.mat`": ("set.mat", lambda path, x: scipy.io.savemat(path, {"x": x.reshape(len(x), -1)})),
    "gzipped IDX": ("set-idx3-ubyte.gz", _idx),
    "a folder of PNG": ("images", _images),
}


def _reading(seed: int, count: int, name: str, write: Callable[[Path, Pictures], object]) -> str:
    pictures = (problem(seed, 256, count, 0)[0] > 0).astype(np.uint8).reshape(-1, 16, 16)
    write(Path(name), pictures)
    read = partial(picohop.read_patterns, name, shape="16x16")
    assert read().values.shape == pictures.shape
    return duration(best(read, repeats=3)[0])


def rows(seed: int) -> Iterator[Row]:
    few, many = _real_cues(seed, 26), _real_cues(seed, 260)
    for kind in few:
        yield f"A {kind} 8x13 cue, alone and in a batch: 26 patterns", few[kind], many[kind]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        name = "`train --rule prototypes`: 600 digits of 28x28"
        yield name, _prototypes(seed, 600), _prototypes(seed, 6000)
        commands = zip(("train", "inspect"), _large(seed, 10), _large(seed, 100), strict=True)
        for command, usual, larger in commands:
            yield f"`{command}`: 10 patterns of 128x128", usual, larger
        for kind, file in _FILES.items():
            usual, larger = (_reading(seed, count, *file) for count in (100, 1000))
            yield f"Reading {kind}: 100 patterns of 16x16", usual, larger
