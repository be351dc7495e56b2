"""The host and the board straighten a cue alike, up to the largest grids."""

from zlib import crc32

import numpy as np
import pytest

from picohop.network.upright import straighten
from support import run_script

GRIDS = [(1, 1, 1), (1, 9, 2), (9, 1, 3), (8, 8, 3), (13, 8, 1), (5, 7, 16), (28, 28, 1)]
LARGEST = [(128, 128, 1), (256, 4, 16), (257, 63, 1), (2, 8192, 1), (16384, 1, 1)]

ON_BOARD = """
from binascii import crc32
from picohop_board.network.upright import straighten
with open("cues.bin", "rb") as file:
    for height, width, depth, count in %r:
        source, target = bytearray(size := height * width * depth), bytearray(size + 3)
        for _ in range(count):
            file.readinto(source)
            print(straighten((target, source, width, height, depth)), crc32(target[:size]))
"""


def cues(height, width, depth):
    """Blank, full and lopsided cues, which make the largest sums, then random slanting ones."""
    rng = np.random.default_rng([height, width, depth])
    y, x = np.indices((height, width * depth)) + 0.5
    y, x = y / height - 0.5, x / (width * depth) - 0.5
    inks = [y > 1, y < 1, x * y > 0, x * y < 0, y > 0.4, (y == y.max()) & (x == x.min())]
    for _ in range(2 if y.size > 1000 else 12):
        stroke = abs(x - rng.normal() * y - rng.normal(0, 0.2)) < rng.uniform(0, 0.3)
        inks.append(stroke & (abs(y - rng.normal(0, 0.2)) < 0.3) | (rng.random(y.shape) < 0.02))
    ink = np.reshape(inks, (len(inks), -1))
    greys = np.where(ink, rng.integers(1, 101, ink.shape), rng.integers(-100, 1, ink.shape))
    return greys.astype(np.float32)


def stored(levels):
    return (levels + 100).astype(np.uint8).tobytes()


def test_the_board_straightens_as_the_host_does(tier):
    data, sizes, expected = b"", [], []
    for grid in GRIDS + LARGEST:
        levels = cues(*grid)
        data += stored(levels)
        sizes.append((*grid, len(levels)))
        for straight, (down, right) in zip(*straighten(levels, grid[:2]), strict=True):
            expected.append(f"{(down + 16384) << 15 | right + 16384} {crc32(stored(straight))}")
    assert run_script(tier, ON_BOARD % sizes, {"cues.bin": data}).splitlines() == expected


@pytest.mark.parametrize("move", [(0, 0), (-3, 2), (4, -4)])
def test_a_slanting_stroke_ends_upright_in_the_middle_wherever_it_was(move):
    stroke, upright = np.full((2, 15, 15), np.float32(-100))
    stroke[range(5, 10), range(9, 4, -1)] = upright[5:10, 7] = 100
    straight, moves = straighten(np.roll(stroke, move, (0, 1)).reshape(1, -1), (15, 15))
    assert np.array_equal(straight.reshape(15, 15), upright)
    assert moves.tolist() == [list(move)]
