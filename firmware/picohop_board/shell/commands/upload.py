"""Sending the board bytes to work on in RAM, leaving its files and its memory alone."""

import gc
from binascii import unhexlify

from ... import heap
from .arguments import number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..protocol import Reply, Session
    from ..words import Words


def upload(session: "Session", words: "Words") -> "Reply":
    """`upload SIZE` makes room (0 frees it), and `upload OFFSET HEX` fills it.

    `upload model` then reads the bytes as a model file, for `recall CUE model=uploaded`.
    """
    word, digits = words.split()
    first = word.text()
    if digits and first != "model":
        start = number(first, "the offset", len(session.upload) - len(digits) // 2)
        for at in range(0, len(digits), 256):
            data = unhexlify(digits.head(at, 256))
            session.upload[start + at // 2 : start + at // 2 + len(data)] = data
        return {}, ["Done."]
    size = None if first == "model" else number(first, "the size", 1 << 20)
    if session.scratch:
        session.scratch = None
        heap.unload()  # `orders` may still hold its engine
    try:
        if size is None:
            _read_model(session)
        else:
            session.upload = b""
            gc.collect()
            session.upload = bytearray(size)
        if size != 0 and not heap.has_room():
            heap.unload()
            if not heap.has_room():
                raise MemoryError
    except MemoryError:
        session.upload, session.scratch = b"", None
        raise ValueError("the upload does not fit beside this board's model: send a smaller one")
    return {}, ["Done."]


def _read_model(session: "Session") -> None:
    import io

    from ...network.recall import Recaller

    data, session.upload = bytes(session.upload), b""
    model = heap.load("common.model_file").read(io.BytesIO(data))
    del data
    session.scratch = Recaller(model)
