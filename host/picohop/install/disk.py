"""Finding room on a board's disk for the new files, while the old ones can still come back.

A Pico W cannot hold two firmwares, since most modules take a whole block. As one deflated file,
the old firmware takes a fifth of the room, so it waits in that form where the disk is short.
"""

import json
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from math import ceil

from picohop.errors import PicohopError
from picohop.install.bundle import MODEL, PACKAGE
from picohop.install.mpremote import Platform
from picohop.install.plan import Plan, Survey, in_package, installation

_BLOCK_OVERHEAD = 16  # littlefs links a file's blocks together inside them
_BLOCKS_A_FOLDER = 2
_LARGEST_INLINE = 512  # such a file is kept in its folder's blocks, which are a quarter full
_SPARE_BLOCKS = 6  # for the staging folder: renames need blocks too, forwards and back
_NAMES_A_BLOCK = 10  # and that folder grows with each file in it


def fitting_plan(
    platform: Platform,
    board: Survey,
    files: Mapping[str, bytes],
    unwanted: Collection[str],
    read_firmware: Callable[[], Mapping[str, bytes]],
) -> Plan:
    """An `installation` that the disk has room for. If there is none, it refuses."""
    free = platform.blocks + _BLOCKS_A_FOLDER * len(board.folders)  # statvfs counts those twice
    plan = installation(board, files, unwanted)
    needed = _blocks_needed(platform, board, plan)
    upgrade = PACKAGE in board.folders and any(map(in_package, plan.copies))
    if needed > free and upgrade:
        packed = pack(filter(in_package, board.folders), read_firmware())
        plan = installation(board, files, unwanted, packed)
        needed = min(needed, _blocks_needed(platform, board, plan))
    if needed <= free:
        return plan
    advice = "delete some files there"
    if MODEL in plan.copies and MODEL in board.sizes:
        first = "run `picohop flash` with no model" if upgrade else "flash a small model"
        advice += f", or {first} first, and then flash this one"
    elif upgrade:
        advice += ", or run `picohop remove` and then flash your model again"
    raise PicohopError(
        f"flashing needs {needed * platform.block:,} bytes of the board's disk, and "
        f"{free * platform.block:,} are free: {advice}"
    )


def pack(folders: Iterable[str], files: Mapping[str, bytes]) -> bytes:
    """A line of JSON that lists folders and files, and then the files, deflated together."""
    index = {"folders": sorted(folders), "files": [(path, len(files[path])) for path in files]}
    return zlib.compress(b"".join([json.dumps(index).encode(), b"\n", *files.values()]), 9)


def _blocks_needed(platform: Platform, board: Survey, plan: Plan) -> int:
    """The most blocks that the plan takes at any time, beyond those that are now in use."""

    def blocks(sizes: Iterable[int], folders: Collection[str] = ()) -> int:
        per_block = platform.block - _BLOCK_OVERHEAD
        each = (ceil(n / per_block) if n > _LARGEST_INLINE else 4 * n / per_block for n in sizes)
        return ceil(sum(each)) + _BLOCKS_A_FOLDER * len(folders)

    if not plan.steps:
        return 0
    new = blocks(map(len, [*plan.staged, plan.orders()]), plan.folders)
    new += len(plan.staged) // _NAMES_A_BLOCK
    if plan.packed:
        old = (size for path, size in board.sizes.items() if in_package(path))
        freed = blocks(old, [*filter(in_package, board.folders)])
        new = blocks([len(plan.packed)]) + max(0, new - freed)
    return new + _SPARE_BLOCKS
