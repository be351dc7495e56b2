"""Requests and replies. A plain request gets a drawing and a sentence; a tagged one, a JSON line.

A command is a function of the session and the rest of the line. It returns the reply both ways,
as fields and as lines, or raises ValueError. Whatever may be long is a generator, which is sent a
piece at a time, so that no reply needs more heap than a short one. Among lines, bytes are a part
of a line. Among fields, a generator is a list, and bytes in it are JSON already.

Some terminals echo our output back to us. So no line that we print starts with a command's name,
and we answer nothing that starts as our own errors and JSON do.
"""

from array import array
from json import dumps

from micropython import const

from .words import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from ..memory import Memory
    from .console import Console

    Lines = Iterable[str | bytes | bytearray]
    Reply = tuple[dict[str, Any], Lines]
    Command = Callable[["Session", Words], Any]  # to a Reply


READY = ""
"""A reply's field of this name is pieces of bytes that are JSON members, each after a comma."""

_LISTS = (list, type(byte for byte in b""))  # a tuple is short, and is written at one go

# How long output waits for a host that has stopped reading.
_REPLY_MS = const(200)
_REPORT_MS = const(20)


class Session:
    """One serial line's view of the board."""

    def __init__(self, console: "Console", commands: "dict[str, Command]") -> None:
        self.console = console
        self.commands = commands
        self.memory: Memory | None = None
        self.levels = array("b")  # for a typed cue, taken once
        self.problem: str | None = None  # why there is no memory, or no wired input
        self.live: Any = None  # the wired input, if there is one
        self.watching = "on"  # off; on, for results; all, for frames too; json, for all as JSON
        self.upload: Any = b""
        self.scratch: Any = None  # the network made from the upload
        self.quick: Any = None  # `quick.answer` and its parts, if there is heap for them
        self.tag: int | None = None
        self._listing = False  # whether `item` has begun the reply

    def need_memory(self) -> "Memory":
        if self.memory is None:
            raise ValueError(self.problem)
        return self.memory

    def handle(self, length: int) -> None:
        """Answer the line that the console has just read."""
        line = self.console.line
        if line[0] == 123 or line.startswith(b"error: "):  # 123 is {
            return
        self.tag, self._listing = None, False
        try:
            fields, lines = self._run(line, length)
        except (ValueError, MemoryError) as error:
            text = str(error) if isinstance(error, ValueError) else "the board is out of memory"
            fields, lines = {"error": text}, ("error: " + text,)
        if self.tag is None:
            self._say(lines, _REPLY_MS)
        elif self._listing:
            self._finish(b"]", fields)
        else:
            head, ready = b'{"tag": %d' % self.tag, fields.get(READY)
            if len(fields) == 1 and type(ready) is tuple and (lent := self.console.lend()):
                lent[1](b"".join((head,) + ready + (b"}\r\n",)))
            else:
                self.console.begin(_REPLY_MS, True)
                self._finish(head, fields)

    def fail(self) -> None:
        """End a reply that ran out of heap part of the way through."""
        error = "the board is out of memory"
        if self.tag is None:
            self._say(("", "error: " + error), _REPLY_MS)
        else:
            self._finish(b'\r\n{"tag": %d' % self.tag, {"error": error})

    def _run(self, line: bytearray, end: int) -> "Reply":
        start, view = 0, memoryview(line)
        if line[0] == 64:  # @
            start = line.find(b" ", 0, end) + 1 or end + 1
            if not (start < 21 and (tag := bytes(view[1 : start - 1])).isdigit()):
                raise ValueError("a tag is @ and a number, then a space and the command")
            self.tag = int(tag)
        if end > self.console.size:
            raise ValueError("the line is too long, and was dropped")
        words = Words(line, min(start, end), end)
        name, rest = words.split()
        if name and len(name) < 10 and (command := self.commands.get(name.text().lower())):
            return command(self, rest)
        return self.commands[""](self, words)

    def item(self, name: str, value: object, line: str) -> None:
        """Send one item of the reply's list `name`, from a command that is still at work."""
        if self.tag is None:
            self._say((line,), _REPLY_MS)
            return
        head = ","
        if not self._listing:
            self.console.begin(_REPLY_MS, True)
            head, self._listing = '{"tag": %d, "%s": [' % (self.tag, name), True
        self.console.write((head + dumps(value)).encode())

    def report(self, event: str, fields: "dict[str, Any]", lines: "Lines") -> None:
        """Tell whoever is watching of something that was not asked for."""
        if self.watching == "json":
            self.console.begin(_REPORT_MS)
            self._finish(b'{"event": "%s"' % event.encode(), fields)
        elif self.watching != "off":
            self._say(lines, _REPORT_MS)

    def _say(self, lines: "Lines", patience_ms: int) -> None:
        console = self.console
        console.begin(patience_ms)
        for line in lines:
            console.write(line.encode() + b"\r\n" if isinstance(line, str) else line)
        console.flush()

    def _finish(self, head: bytes, fields: "dict[str, Any]") -> None:
        """Send a line of `head`, which opens a JSON object and has a member, and then `fields`."""
        write = self.console.write
        write(head)
        for name in fields:
            if not name:
                for piece in fields[name]:
                    write(piece)
                continue
            write(b', "%s": ' % name.encode())
            if isinstance(value := fields[name], _LISTS):
                comma = b""
                write(b"[")
                for item in value:
                    if not isinstance(item, (bytes, bytearray)):
                        item, comma = comma + dumps(item).encode(), b", "
                    write(item)
                write(b"]")
            else:
                write(dumps(value).encode())
        write(b"}\r\n")
        self.console.flush()
