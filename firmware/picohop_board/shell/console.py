"""Lines in and out over USB serial, without ever holding up the sensors for long."""

import select
import sys
import time

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..common.viper_types import ptr8

_OUT_BYTES = const(2048)
_HALF = const(1024)
_BURST = const(512)  # bytes read at a go: Ctrl-C is not seen inside a viper loop
_ECHO_GAP_MS = const(15)


class Console:
    """Both buffers are taken once. A line is read into `line`, which holds `size` bytes and an LF.

    Output is a `begin`, any number of `write`s, and a `flush`.
    """

    def __init__(self, size: int) -> None:
        self.line, self.size = bytearray(size + 1), size
        self._length = 0  # counts on past the end of the buffer
        self._byte = bytearray(1)
        self._stdin, self._stdout = sys.stdin.buffer, sys.stdout.buffer
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(sys.stdin, select.POLLIN)
        self._writable.register(sys.stdout, select.POLLOUT)
        self._out = bytearray(_OUT_BYTES)
        self._view = memoryview(self._out)
        self._lent = self._out, self._stdout.write
        self._reading = self._byte, self.line, size, self._stdin.readinto, self._readable.ipoll
        self._sent = self._end = 0  # the output that waits is between these
        self._patience = self._waited = 0  # ms: allowed to the host, and spent on it in vain
        self._at_once = self._typing = False
        self._wrote_at = time.ticks_ms()

    def read(self, wait_ms: int) -> int:
        """The length of the next line, or 0 until it is whole. A negative wait has no limit.

        A length over `size` means that the line was cut.
        """
        if self._end:
            self.flush()
            if self._end:
                wait_ms = min(wait_ms, 10) if wait_ms >= 0 else 10
        if not _ready(self._readable, wait_ms):
            return 0
        if self._stdin.readinto(self._byte) != 1:
            raise EOFError
        if self._typing or (not self._length and self._byte[0] != 64):  # 64 is @
            self._echo(self._byte[0])
        # With nothing else to do, blocking on each byte is quicker than asking first.
        length = self._gather(self._length, wait_ms < 0 and not self._typing)
        if length >= 0:
            self._length = length
            return 0
        self._length, self._typing = 0, False
        return ~length

    @micropython.viper
    def _gather(self, length: int, block: bool) -> int:
        """Edit the line, from the byte in hand on. Return its length, inverted once it ends."""
        buffer, line_, size_, readinto, poll = self._reading
        byte, line, size = ptr8(buffer), ptr8(line_), int(size_)
        for left in range(_BURST, 0, -1):
            char = byte[0]
            if char == 10 or char == 13:
                if length <= size:
                    line[length] = 10
                return -1 - length
            if char == 9:
                char = 32
            if char == 8 or char == 127:
                while length > 0:
                    length -= 1
                    if length >= size or line[length] & 0xC0 != 0x80:  # not inside a character
                        break
            elif char == 21:  # Ctrl-U
                length = 0
            elif char > 32 or length > 0:  # mpremote's control bytes leak in before a line
                if length < size:
                    line[length] = char
                if length < 0x1000000:
                    length += 1
            ready = block
            if not block:
                for _ in poll(0):
                    ready = True
                    break
            if left == 1 or not ready or not readinto(buffer):
                break
        return length

    def _echo(self, char: int) -> None:
        """Show a person their keystrokes. Programs send whole lines, or start them with a tag.

        A byte that comes straight after our own output may be a terminal's echo of it.
        """
        if not self._length:
            self._typing = char > 32 and char != 64 and not _ready(self._readable, 2)
        if not self._typing:
            return
        quiet = not 0 <= time.ticks_diff(time.ticks_ms(), self._wrote_at) < _ECHO_GAP_MS
        self.begin(0)
        if char in (10, 13):
            self.write(b"\r\n")
        elif char in (8, 127):
            self.write(b"\b \b")
        elif 32 <= char < 127 and quiet and self._length < self.size:
            self.write(self._byte)
        self.flush()

    def begin(self, patience_ms: int, awaited: bool = False) -> None:
        """Start a message. When the buffer is full, the host has `patience_ms` to read some.

        An `awaited` message, which a program is blocked on, is sent at one go where it can be.
        """
        self._patience, self._at_once = patience_ms, awaited and not self._end

    def lend(self) -> "tuple[bytearray, Any] | None":
        """The buffer and `write(buffer, size)`, for an awaited message. None if it must wait."""
        self._wrote_at = time.ticks_ms()
        return None if self._end or not _ready(self._writable, 0) else self._lent

    def write(self, data: "bytes | bytearray") -> None:
        start = self._end
        end = start + len(data)
        if end <= _OUT_BYTES:
            self._view[start:end] = data
            self._end = end
        else:
            for at in range(0, len(data), _HALF):
                piece = data[at : at + _HALF]
                self._make_room(len(piece))
                self.write(piece)

    def flush(self, wait_ms: int = 0) -> None:
        """Send what the host will take, waiting this long for it each time that it pauses."""
        view, end, write, writable = self._view, self._end, self._stdout.write, self._writable
        while self._sent < end:
            if not _ready(writable, wait_ms):
                self._waited, self._at_once = max(self._waited, wait_ms), False
                return
            # `poll` promises room for one byte only, and a longer write can stall.
            stop = end if self._at_once else self._sent + 1
            write(view[self._sent : stop])
            self._sent, self._waited, self._wrote_at = stop, 0, time.ticks_ms()
        self._sent = self._end = 0

    def _make_room(self, size: int) -> None:
        """Send what is waiting. If the host is not reading, drop the oldest lines not yet begun."""
        self.flush(self._patience if self._patience > self._waited else 0)
        view, start, end = self._view, self._sent, self._end
        kept = rest = start
        if (excess := end - start + size - _OUT_BYTES) > 0:
            kept = self._out.find(b"\n", start, end - excess) + 1
            if not kept:  # even the line under way is too long to keep, so end it here
                kept = start + 2
                view[start:kept] = b"\r\n"
            rest = self._out.find(b"\n", kept + excess - 1, end) + 1 or end
        head = kept - start
        view[:head] = view[start:kept]
        self._sent, self._end = 0, head + end - rest
        view[head : self._end] = view[rest:end]


@micropython.native
def _ready(poll: "select.poll", wait_ms: int) -> bool:
    for _ in poll.ipoll(wait_ms):
        return True
    return False
