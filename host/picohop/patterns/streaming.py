"""Reading cues a few at a time, so that a long file or a live pipe is answered as it is read.

The text is cut between cues, and each piece goes to the usual reader with the opening of the file
in front of it: the header and the first cues. If those come out as they did before, the piece was
read as the whole file would be. If not, or if the text cannot be cut, the file is read whole.
"""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from select import select
from tempfile import SpooledTemporaryFile
from typing import Any, cast

import numpy as np

from picohop.errors import PicohopError
from picohop.patterns.opening import MOST_BYTES
from picohop.patterns.pattern_set import Patterns
from picohop.patterns.reader import read_patterns
from picohop.patterns.shapes import Shape
from picohop.patterns.source import STANDARD_INPUT, Memory, Piece, source_name

_ENDINGS = ("", ".txt", ".csv", ".tsv", ".dat", ".data", ".pat")
_BLOCK = 1 << 19
"""Bytes read at a time. A file no longer than this is read whole."""
_LONGEST_CUE = 1 << 22
_OPENING_CUES, _OPENING_BYTES, _HEADER_LINES = 50, 1 << 14, 8
_ASIDE = re.compile(rb">|//|# .*[^\W_]{2}")  # a label or a comment
_NOT_A_ROW = re.compile(rb"(?:\xef\xbb\xbf)?+[ \t\r,;]*+(?:$|%s)" % _ASIDE.pattern)
_CELL = re.compile(rb"[,;|\t] *| +")
_TOTALS = re.compile(rb"(?i)\W*+(grand )?(totals?|sum)\b")
_COUNTING = re.compile(rb"\D*(0\W+)?1\W+2\W+3")


def read_cues(files: Sequence[str], like: Memory, **reading: Any) -> Iterator[Patterns]:
    """The cues of `read_patterns(files, like=like, **reading)`, in parts."""
    path = Path(files[0])

    def read(piece: Piece | None) -> Patterns:
        return read_patterns(files, like=like, piece=piece, **reading)

    piped = path == STANDARD_INPUT or path.is_fifo()
    long = path.is_file() and path.stat().st_size > _BLOCK
    closed = path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.closed)
    rearranged = reading.get("tile") or reading.get("layout") == "columns"
    plain = len(files) == 1 and path.suffix.lower() in _ENDINGS and not rearranged
    if closed or not plain or not (piped or long):
        yield read(None)
        return

    with ExitStack() as stack:
        file = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        copy = stack.enter_context(SpooledTemporaryFile(_BLOCK))  # a pipe cannot be read twice

        blocks = _blocks(cast(io.BufferedReader, file))

        def more() -> bytes:
            data = next(blocks, b"")
            if piped and copy.tell() <= MOST_BYTES:
                copy.write(data)
            return data

        count = checksum = 0
        try:
            for part in _parts(_cut(more, like.shape), read):
                count, checksum = count + len(part), _checksum(part, len(part), checksum)
                yield part
            return
        except _CannotCut:
            while piped and copy.tell() <= MOST_BYTES and more():
                pass
        whole = read(Piece(copy, 1) if piped else None)
    if _checksum(whole, count, 0) != checksum:
        raise PicohopError(
            f"{source_name(path)}: its later lines change the meaning of the first {count:,} cues,"
            " which were already answered: write every cue in one form and on one scale"
        )
    yield _from(whole, count)


def _blocks(file: io.BufferedReader) -> Iterator[bytes]:
    """Whatever has arrived. A busy pipe's small reads are joined, since each piece has a cost."""
    block = b""
    while data := file.read1(_BLOCK):
        block += data
        with suppress(OSError):  # only some systems can ask whether more is waiting
            if len(block) < _BLOCK and select([file], [], [], 0.002)[0]:
                continue
        yield block
        block = b""
    yield block


class _CannotCut(Exception):
    """The text is in a form that has to be read whole. So it is if it has a mistake."""


def _parts(batches: Iterator[list[bytes]], read: Callable[[Piece], Patterns]) -> Iterator[Patterns]:
    """Read each batch of cues' texts. The lines of a header come as cues in the first."""

    def attempt(texts: list[bytes], first: int) -> Patterns | None:
        try:
            return read(Piece(io.BytesIO(b"".join(texts)), first))
        except PicohopError:
            return None

    texts: list[bytes] = []
    for batch in batches:
        texts += batch
        # A lone row that counts is a header, and a few rows may not show which column is which.
        found = None if len(texts) == 1 and _COUNTING.match(texts[0]) else attempt(texts, 1)
        if found or len(texts) > _OPENING_CUES:
            break
    if not texts or not found or not 0 <= (header := len(texts) - len(found)) <= _HEADER_LINES:
        raise _CannotCut
    yield found

    known = min(len(found), _OPENING_CUES, 3 + _OPENING_BYTES // len(texts[-1]))
    opening, expected, count = texts[: header + known], _checksum(found, known, 0), len(found)
    for batch in batches:
        found = attempt(opening + batch, 1 + count - known)
        if not found or len(found) != known + len(batch) or _checksum(found, known, 0) != expected:
            raise _CannotCut
        count += len(batch)
        yield _from(found, known)


def _cut(more: Callable[[], bytes], shape: Shape) -> Iterator[list[bytes]]:
    """The text of each cue that has arrived whole, with the label and blank lines above it."""
    rest, height, rows, waiting = b"", 0, 0, 0
    cue: list[bytes] = []
    parted = ended = started = False
    while not ended:
        data = more()
        ended, waiting = not data, waiting + len(data)
        *lines, rest = (rest + (data or b"\n")).split(b"\n")
        filled = (line for line in reversed(lines) if not _NOT_A_ROW.match(line))
        if not height and (last := next(filled, None)):
            cells = len(_CELL.split(last.strip()))
            flat = (cells if cells > 1 else len(last.strip())) >= shape[0] * shape[1]
            height = 1 if flat else shape[0]
        cues = []
        for line in lines:
            cue.append(line)
            if _NOT_A_ROW.match(line):
                parted = True
                if rows and not _ASIDE.match(line.lstrip()):
                    raise _CannotCut  # a short grid, a title, or rows that are spaced out
                continue
            if (height > 1 and started and not (rows or parted)) or _TOTALS.match(line):
                raise _CannotCut
            rows += 1
            if rows == height:
                cues.append(b"\n".join(cue) + b"\n")
                cue, rows, waiting, parted, started = [], 0, 0, False, True
        if waiting > _LONGEST_CUE or (ended and (rows or any(b">" in line for line in cue))):
            raise _CannotCut
        if cues:
            yield cues


def _checksum(cues: Patterns, count: int, before: int) -> int:
    """Of the first cues and their scale, carried on from the checksum of those before."""
    values = np.nan_to_num(cues.values[:count], nan=np.inf) + np.float32(1 / 1024) * cues.scaled
    return zlib.crc32(values.tobytes(), before)


def _from(cues: Patterns, start: int) -> Patterns:
    skipped = () if start else cues.skipped
    return replace(cues, values=cues.values[start:], labels=cues.labels[start:], skipped=skipped)
