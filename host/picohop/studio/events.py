"""What passes between the page and Python: events one way, and a view the other."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from picohop.errors import PicohopError

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., str | None])

View = dict[str, Any]
"""All that the page shows, as JSON. A page is sent only the entries that have changed."""

NOT_UNDERSTOOD = "the studio did not understand that: reload the page"
_EVENTS: set[object] = set()


def event(method: F) -> F:
    """Let the page call this method. It may return a sentence for the user."""
    _EVENTS.add(method)
    return method


def call(part: object, name: str, arguments: dict[str, Any]) -> str | None:
    """Call the `event` of this name, if the arguments are those of its annotations."""
    method: Any = getattr(type(part), name, None)
    kinds = get_type_hints(method) if method in _EVENTS else {}
    if not kinds.pop("return", None) or kinds.keys() != arguments.keys():
        raise PicohopError(NOT_UNDERSTOOD)
    if not all(_is_a(arguments[key], kind) for key, kind in kinds.items()):
        raise PicohopError(NOT_UNDERSTOOD)
    sentence: str | None = method(part, **arguments)
    return sentence


def _is_a(value: Any, kind: Any) -> bool:
    outer, inner = get_origin(kind), get_args(kind)
    if outer is UnionType:
        return any(_is_a(value, choice) for choice in inner)
    if type(value) is not (outer or kind):
        return False
    items = value.values() if outer is dict else value
    return not inner or all(_is_a(item, inner[-1]) for item in items)


def pick(choices: Sequence[T], index: int) -> T:
    """The page chooses by position in a list that it was offered, and never by name."""
    if not 0 <= index < len(choices):
        raise PicohopError(NOT_UNDERSTOOD)
    return choices[index]


def pack(levels: ArrayLike) -> str:
    """A picture for the page: a signed byte a pixel, from -100 (off) to 100 (on), in base 64.

    One with no greys has a bit a pixel instead, after the number of pixels and a colon.
    """
    pixels = np.asarray(levels).astype(np.int8).ravel()
    if (np.abs(pixels) == 100).all():
        return f"{len(pixels)}:{base64.b64encode(np.packbits(pixels > 0).tobytes()).decode()}"
    return base64.b64encode(pixels.tobytes()).decode()


@dataclass(eq=False)
class Job:
    """Slow work, which whoever runs the session may do on another thread, or between events.

    `work(*arguments)` changes nothing. It yields ever fuller results, or None for no news, and may
    be dropped at any of them.
    """

    work: Callable[..., Iterator[Any]]
    arguments: tuple[Any, ...]
    result: Any = None
    error: str | None = None
    done: bool = False
