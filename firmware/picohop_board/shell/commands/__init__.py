"""What can be typed at the board. But for `recall`, a command's code is loaded when it is used."""

from ... import heap
from . import recall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..protocol import Command, Reply, Session
    from ..words import Words

# Each command's module, and its function there.
_HOMES = {
    "info": ("info", "info"),
    "help": ("settings", "show_help"),
    "watch": ("settings", "watch"),
    "set": ("settings", "change"),
    "learn": ("learn", "learn"),
    "forget": ("learn", "forget"),
    "list": ("inspect", "list_labels"),
    "show": ("inspect", "show"),
    "pull": ("inspect", "pull"),
    "weights": ("inspect", "weights"),
    "trace": ("trace", "trace"),
    "frame": ("wired", "frame"),
    "clear": ("wired", "clear"),
    "calibrate": ("wired", "calibrate"),
    "upload": ("upload", "upload"),
    "search": ("anneal", "search"),
}


def _other(session: "Session", words: "Words") -> "Reply":
    first, rest = words.split()
    if home := len(first) < 10 and _HOMES.get(first.text().lower()):
        module, name = home
        if module == "wired" and not session.live:
            raise ValueError(session.problem or "no input is wired: flash with --wiring")
        return getattr(heap.load("shell.commands." + module), name)(session, rest)
    bare = first.count(b"/") or first.head(0, 2) == b"0x"
    if bare and heap.load("shell.cue_text").looks_like_cue(first):
        return recall.recall(session, words)
    raise ValueError("that is not a command: type help")


COMMANDS: "dict[str, Command]" = {"": _other, "recall": recall.recall}
