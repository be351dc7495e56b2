"""Reasons to refuse before anything is changed."""

import json

from picohop.errors import PicohopError
from picohop.files import StrPath
from picohop.install.bundle import SOUND_ON_RISC_V, WIRING, is_risc_v
from picohop.install.learnt import Learnt
from picohop.install.mpremote import Platform
from picohop.link import ports
from picohop.model import Model

OLDEST = (1, 23)


def check_platform(platform: Platform, port: str) -> None:
    """The firmware needs a recent MicroPython with viper."""
    if platform.name == "circuitpython":
        raise PicohopError(ports.circuitpython(port))
    if tuple(platform.version) < OLDEST:
        raise PicohopError(
            f"the board on {port} has MicroPython {platform.release}, and picohop needs "
            f"{OLDEST[0]}.{OLDEST[1]} or later: {ports.REINSTALL}"
        )
    if platform.mpy is not None and not platform.mpy >> 10 & 15:
        raise PicohopError(
            f"the MicroPython on {port} was built without viper, which picohop needs: "
            f"{ports.REINSTALL}"
        )


def check_source(platform: Platform, port: str) -> None:
    """A board that is sent source must compile it rightly."""
    if is_risc_v(platform.mpy or 0) and tuple(platform.version) < SOUND_ON_RISC_V:
        major, minor = SOUND_ON_RISC_V
        raise PicohopError(
            f"MicroPython {platform.release} on {port} miscompiles viper for RISC-V, and there is "
            f"no mpy-cross {major}.{minor} or later here to do it instead: install that, or put "
            f"MicroPython {major}.{minor} or later, or its Arm build, on the board"
        )


def check_kept_wiring(data: bytes, model: Model, place: str) -> None:
    """Wiring that is not being replaced must suit the new model."""
    from picohop import wiring

    try:
        wiring.check(json.loads(data), model, WIRING)
    except (PicohopError, ValueError) as error:
        raise PicohopError(
            f"the wiring {place} does not suit this model ({error}): replace it with --wiring "
            "FILE, or drop it with --no-wiring"
        ) from None


def check_outputs(
    data: bytes | None, source: StrPath | None, model: Model, lessons: Learnt | None
) -> list[str]:
    """The labels that a wiring.json's outputs wait for must be able to come. Returns any notes."""
    from picohop import wiring

    if not data:
        return []
    name, learnt = str(source or f"the {WIRING} that is kept"), lessons.labels if lessons else ()
    return wiring.check_labels(wiring.check(json.loads(data), model, name), model, name, learnt)
