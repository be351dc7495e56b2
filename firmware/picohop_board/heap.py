"""Living with MicroPython's allocator, which never moves anything, beside a large model."""

import gc
import sys

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .common.viper_types import object


_PACKAGE = "picohop_board."
_LEFT_UNFILLED = const(6_000)  # bytes, beyond what a request needs
_PRELOADED = const(12_000)
_MOST_BLOCKS = const(1500)
_PIECE = const(512)
LOW_HOLE = const(8_192)
"""Bytes low in the heap that are kept from all that lasts, to be free for all that does not."""

# Besides the commands, the modules that are loaded for one job and may be dropped after it.
_OCCASIONAL = (
    "start", "opening", "heap_plan", "model_file", "limits", "labels", "learning", "lessons",
    "learnt_file", "label_radius", "files", "cues", "reach", "views", "moves", "bands", "blots",
    "upright", "orders", "votes", "cue_text", "cue_numbers", "greys", "dense", "hebb", "hebb_thumb",
    "hebb_viper", "matrix", "matrix_thumb", "matrix_viper",
)  # fmt: skip

low_hole: object = None  # what takes its place meanwhile
_loaded: "dict[str, Any]" = {}  # by their short names, since joining strings is slow

working = 0
"""The free bytes that any request can be answered in, code included. The heap plan sets it."""


class Packed:
    """Around making what lasts: collecting often keeps it together, and the open heap whole."""

    def __enter__(self) -> None:
        _keep_low_hole()
        self._usual = gc.threshold()
        gc.threshold(8_000)

    def __exit__(self, *_: object) -> None:
        gc.threshold(self._usual)


def _keep_low_hole() -> None:
    """It is taken in pieces, which fit lower in the heap than the whole would."""
    global low_hole
    if not low_hole and has_room(LOW_HOLE):
        try:
            low_hole = [(None,) * (_PIECE // 4 - 2) for _ in range(LOW_HOLE // _PIECE)]
        except MemoryError:  # the user's own program has left only small holes
            pass


@micropython.viper
def load(name: object) -> object:
    """Import an occasional module of this package, if need be in the place of the others."""
    return _loaded.get(name) or _import(name)


def _import(name: str) -> "Any":
    if _PACKAGE + name not in sys.modules and not has_room():
        unload()
    try:
        __import__(_PACKAGE + name)
    except MemoryError:  # there was room, but only in pieces
        unload()
    __import__(_PACKAGE + name)
    _loaded[name] = module = sys.modules[_PACKAGE + name]
    return module


def rehearse(names: list[str]) -> None:
    """Import each module, and drop it again. The names in its code stay for good.

    Left until it is needed, they would lie among its code, and break up the heap that it frees.
    """
    for name in names:
        __import__(_PACKAGE + name)
        unload()


def preload(names: list[str]) -> None:
    """Import these if there is room for them all, so that no request has to wait for them."""
    if names[-1] not in _loaded and has_room(_PRELOADED):
        with Packed():
            for name in names:
                __import__(_PACKAGE + name)
                load(name)


def has_room(more: int = 0) -> bool:
    gc.collect()
    return gc.mem_free() >= working + more


def unload(*finished: str) -> None:
    """Drop the occasional modules. Any that is still in use lives on until its work is done.

    The collector takes any word that looks like an address for one, and patterns have such words.
    So the `finished` modules are emptied too, lest one such word keep the whole of one alive.
    """
    _loaded.clear()
    for name in list(sys.modules):
        package, _, leaf = name.rpartition(".")
        command = package.endswith(".commands") and leaf != "recall"
        if name.startswith(_PACKAGE) and (command or leaf in _OCCASIONAL):
            if leaf in finished:
                sys.modules[name].__dict__.clear()
            del sys.modules[name]
            delattr(sys.modules[package], leaf)
    gc.collect()


def move_down(texts: list[str], count: int) -> None:
    """Put copies of the last few texts in the lowest holes, in place of any that lie higher."""
    for _ in range(4 if count > 1 else count):  # each pass frees holes for the next
        gc.collect()
        reached = 0
        for at in range(max(0, len(texts) - count), len(texts)):
            if id(texts[at]) > reached:
                copy = "%s" % texts[at]
                if (reached := id(copy)) < id(texts[at]):
                    texts[at] = copy
    gc.collect()


def use_up_holes() -> None:
    """Call this before work that allocates.

    A long function keeps its variables in the lowest hole that fits, and frees it on return. If
    nothing else took from that hole, the allocator's search would start there every time.
    """
    for block in range(3):
        _ = (block,)


def fill_holes() -> object:
    """Fill the holes below the open heap. They stay filled while the returned object is kept.

    The allocator looks for room from the lowest free block upwards, and moves that starting point
    on only when it hands out a single block. With small holes low in the heap, each larger object
    means a walk over the whole model, which takes longer than a recall. The low hole is left,
    for the first results after each collection, when the search starts again from the bottom.
    """
    global low_hole
    low_hole = None
    gc.collect()
    blocks = min(_MOST_BLOCKS, (gc.mem_free() - working - _LEFT_UNFILLED) // 16)
    if blocks <= 0:
        # The holes are better used than filled. Only where a pattern's word seems to point does one
        # of these objects stay, and then no code can be caught there.
        for block in range(gc.mem_free() // 16):
            _ = (block,)
        gc.collect()
        return None
    _keep_low_hole()
    top = id((None,) * 1000)  # too big for any hole
    gc.collect()
    filler: object = None
    for _ in range(blocks):
        link = (filler,)
        if id(link) >= top:
            break
        filler = link
    low_hole = None
    gc.collect()
    return filler
