"""The firmware's main loop: serial lines, and frames from the wired input."""

from . import heap

# All that stays in the heap is loaded first, so that the model's plan starts from what is left.
with heap.Packed():
    from . import memory  # noqa: F401
    from .shell import commands  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .shell.protocol import Session


def serve(model: str = "model.hop", wiring: str = "wiring.json", listener: "Any" = None) -> None:
    """Answer until Ctrl-C. If the model is missing or damaged, replies say how to fix that.

    `listener` is called with each event of the wired input, as a `function` output is.
    """
    session = None
    try:
        session = heap.load("shell.start").start(model, wiring, listener)
        _loop(session)
    except (KeyboardInterrupt, EOFError):
        print("\npicohop has stopped. Press Ctrl-D to start it again.")
    finally:
        if session and session.live:
            session.live.close()


def _loop(session: "Session") -> None:
    read, handle, live = session.console.read, session.handle, session.live
    quick, parts = session.quick or (None, None)
    unfinished = False
    while True:
        length = 0
        try:
            if unfinished:
                unfinished = False
                heap.unload()
                session.fail()
            length = read(live.step() if live else -1)
            if length and not (quick and quick(parts, length)):
                heap.use_up_holes()
                handle(length)
        except MemoryError:  # no room even for a reply, so free the upload's memory
            session.upload, session.scratch, unfinished = b"", None, length > 0
