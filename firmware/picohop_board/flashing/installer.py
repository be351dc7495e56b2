"""The board's half of `picohop flash` and `remove`. mpremote runs it; it is never installed.

It reports in JSON lines. Files arrive under numbers, and what to do with them comes as file 0, so
no name ever becomes code. Every step is a rename, so a change can be undone until it is finished.
"""

import binascii
import hashlib
import io
import json
import os
import sys

PACKAGE, WITHDRAWN, STAGE = "picohop_board", "picohop_board.part", "picohop_staging"
AWAY = STAGE + "/" + PACKAGE  # where the firmware is while it is changed and tried
JOURNAL = STAGE + "/journal"  # the plan, from its first step until it is finished or undone
PACKED = STAGE + "/packed"  # the old firmware in one file, where the disk has no room for two
CRASH = STAGE + "/crash"  # written by trial.py
COMPARED = (PACKAGE, "model.hop", "wiring.json", "calibration.json")


def survey(free: int) -> None:
    """Describe the board and every file that is picohop's concern. `free` is its heap."""
    python, disk = sys.implementation, os.statvfs("/")
    facts = {"name": python.name, "version": python.version[:3], "heap": free}
    facts.update({"mpy": getattr(python, "_mpy", None), "block": disk[1], "blocks": disk[4]})
    print(json.dumps(facts))
    for name in os.listdir():
        learnt = name.startswith("model.learnt")
        compared = name in COMPARED or name.endswith(".py")
        if learnt or compared or "picohop" in name:
            _describe(name, compared)
        if learnt or name in ("main.py", "wiring.json"):
            dump(name)


def dump(path: str) -> None:
    """Send a file, a piece at a time, or every file in a folder."""
    if _is_folder(path):
        for name in os.listdir(path):
            dump(path + "/" + name)
        return
    with open(path, "rb") as file:
        while True:
            piece = file.read(768)
            print(json.dumps({"path": path, "data": binascii.b2a_base64(piece).decode()}))
            if not piece:
                return


def withdraw() -> None:
    """Delete the firmware but for its empty folder. On a full disk, this makes room for a plan."""
    if _exists(PACKAGE):
        remove(WITHDRAWN)
        os.rename(PACKAGE, WITHDRAWN)
    for name in os.listdir(WITHDRAWN):
        remove(WITHDRAWN + "/" + name)


def prepare() -> None:
    """Make an empty folder to copy into."""
    _discard()
    os.mkdir(STAGE)


def stage(number: int, first: bool, piece: bytes) -> None:
    """Add to a staged file. Deflated base64 is a third of the bytes that `fs cp` would send."""
    import deflate  # the host imports this module too, for its names

    if first:
        print("staging", number)
    with open("%s/%d" % (STAGE, number), "wb" if first else "ab") as file:
        file.write(deflate.DeflateIO(io.BytesIO(binascii.a2b_base64(piece)), deflate.ZLIB).read())


def make_room(digest: str) -> None:
    """Delete the firmware, once file 0 is known to be the whole of it in packed form."""
    _check(STAGE + "/0", digest)
    os.rename(STAGE + "/0", PACKED)
    os.rename(PACKAGE, AWAY)
    remove(AWAY)


def commit() -> None:
    """Check every staged file, and only then take the plan's steps."""
    with open(STAGE + "/0") as file:
        plan = json.load(file)
    for path, digest in plan["digests"].items():
        _check(path, digest)
    for path in plan["folders"]:
        os.mkdir(path)
    os.rename(STAGE + "/0", JOURNAL)
    for step in plan["steps"]:
        os.rename(step[0], step[1])


def finish() -> None:
    """Make the change final: put the firmware where main.py finds it, and delete the old files."""
    if _exists(AWAY):
        os.rename(AWAY, PACKAGE)
    _discard()


def undo() -> None:
    """Take back whichever steps were taken. If it is cut short, it can be run again."""
    # The firmware is in its place only while all the old files are, or all the new.
    unfinished, crash = (_exists(JOURNAL) or _exists(PACKED)) and not _exists(PACKAGE), ""
    if unfinished and _exists(PACKED):
        remove(AWAY)  # the old firmware is not in it, and the renames need room
    if unfinished and _exists(JOURNAL):
        with open(JOURNAL) as file:
            plan = json.load(file)
        for step in reversed(plan["steps"]):
            _take_back(step, plan["digests"].get(step[0]))
    if _exists(CRASH):
        with open(CRASH) as file:
            crash = file.read()
    if unfinished and _exists(PACKED):
        _unpack()
    _discard()
    print(json.dumps({"undone": unfinished, "crash": crash}))


def remove(path: str) -> None:
    """Delete a file, or a folder and all in it, if it is there."""
    if not _exists(path):
        return
    if _is_folder(path):
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)


def _take_back(step: list[str], digest: "str | None") -> None:
    """A step is a source and a target, and then a copy of the target if it wrote over one."""
    source, target = step[0], step[1]
    if _exists(source) or not _exists(target):
        return  # it was never taken, or has been taken back
    if digest and "/" not in target and _digest(target) != digest:
        return  # the user has put a file of their own there since
    if len(step) == 2:
        os.rename(target, source)
    elif _exists(step[2]):
        os.rename(step[2], target)


def _unpack() -> None:
    """Put back the firmware that `make_room` deleted, in the room that the new files took."""
    import deflate

    remove(JOURNAL)
    for name in os.listdir(STAGE):
        if STAGE + "/" + name != PACKED:
            remove(STAGE + "/" + name)
    with open(PACKED, "rb") as packed:
        stream = deflate.DeflateIO(packed, deflate.ZLIB)
        index = json.loads(stream.readline())
        for path in index["folders"]:
            os.mkdir(STAGE + "/" + path)
        for path, size in index["files"]:
            with open(STAGE + "/" + path, "wb") as file:
                for start in range(0, size, 1024):
                    file.write(stream.read(min(1024, size - start)))
    os.rename(AWAY, PACKAGE)


def _discard() -> None:
    remove(JOURNAL)  # first, as it is true only while the rest is whole
    remove(STAGE)


def _describe(path: str, digest: bool) -> None:
    if _is_folder(path):
        print(json.dumps({"folder": path}))
        for name in os.listdir(path):
            _describe(path + "/" + name, digest)
    else:
        facts = {"path": path, "size": os.stat(path)[6], "digest": digest and _digest(path)}
        print(json.dumps(facts))


def _check(path: str, digest: str) -> None:
    if _digest(path) != digest:
        raise ValueError(path + " did not arrive intact")


def _digest(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while True:
            piece = file.read(1024)
            if not piece:
                return binascii.hexlify(digest.digest()).decode()
            digest.update(piece)


def _exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def _is_folder(path: str) -> bool:
    return bool(os.stat(path)[0] & 0x4000)
