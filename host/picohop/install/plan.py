"""Which files to copy, and the order of renames that never leaves a board serving a mixture.

New files are staged and verified first. Then the package's folder is moved into the staging folder,
the old files follow it there, and the new ones take their places. Until the package's folder is
moved back, main.py cannot import the firmware, and so asks for flashing. That is the time in which
the new files are proved, and in which every step can be taken back.
"""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from picohop.install import bundle
from picohop.install.bundle import CALIBRATION, LEARNT, MAIN, MODEL, PACKAGE, WIRING
from picohop_board.flashing.installer import AWAY, STAGE, WITHDRAWN

_DATA = (MODEL, WIRING, CALIBRATION)
_BACKUP = re.compile(r"(\w+)\.before-picohop\.(\d+)(\.\w+)")

Consent = Callable[[Mapping[str, str]], object]
"""Is shown the user's files that must move aside, and their new names. It raises to refuse."""


@dataclass
class Changes:
    """What was done. Paths are the board's, but for `saved`."""

    copied: list[str] = field(default_factory=list)
    unchanged: int = 0
    deleted: list[str] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)
    """Files on this computer that hold what the board had learnt."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Survey:
    """What is on a board, of the files that concern picohop."""

    sizes: dict[str, int] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    recovered: bool = False
    """Whether an interrupted change had to be undone first."""

    @property
    def has_our_main(self) -> bool:
        return bundle.is_our_main(self.contents.get(MAIN, b""))

    @property
    def has_firmware(self) -> bool:
        return bool({PACKAGE, WITHDRAWN} & self.folders)

    @property
    def installed(self) -> bool:
        """Whether picohop has been here. If not, a wiring.json is somebody else's."""
        return self.has_firmware or bool(self.learnt_files) or self.has_our_main

    @property
    def learnt_files(self) -> list[str]:
        """The file in use, any that the board has set aside, and any draft that a cut left."""
        return sorted(
            filter(re.compile(rf"{re.escape(LEARNT)}(\.\d+|\.tmp)?").fullmatch, self.sizes)
        )

    def describes(self, path: str, data: bytes) -> bool:
        """Whether `data` has the size of the file at `path`, and its digest if one was taken."""
        known = self.digests.get(path)
        return len(data) == self.sizes.get(path) and (not known or known == digest(data))

    def without_package(self) -> "Survey":
        """The same board, once the firmware's folder is gone."""
        return Survey(
            {path: size for path, size in self.sizes.items() if not in_package(path)},
            {path: found for path, found in self.digests.items() if not in_package(path)},
            self.contents,
            {path for path in self.folders if not in_package(path)},
        )


@dataclass
class Plan:
    """The changes to a board."""

    copies: dict[str, bytes] = field(default_factory=dict)
    moves: dict[str, str] = field(default_factory=dict)
    """The user's own files: to their backups, or back from them."""
    deletions: list[str] = field(default_factory=list)
    keeps_main: bool = False
    """Whether a main.py of the user's stays in place."""
    packed: bytes = b""
    """The old firmware in one file. If there is one, it takes the package's place at the start."""
    staged: list[bytes] = field(default_factory=list)
    """The files to send. They wait under their numbers, from 1, until all have arrived."""
    folders: list[str] = field(default_factory=list)
    """Empty folders to make beside them."""
    steps: list[tuple[str, ...]] = field(default_factory=list)
    """Renames, from and to. One that writes over a file also names a staged copy of that."""

    def stage(self, data: bytes) -> str:
        """Have `data` sent, and return where it will wait."""
        self.staged.append(data)
        return f"{STAGE}/{len(self.staged)}"

    def set_aside(self, path: str) -> None:
        """Have `path` deleted, once the change is final."""
        self.steps.append((_away(path), f"{STAGE}/old{len(self.steps)}"))

    def make_folder(self, path: str) -> None:
        self.folders.append(f"{STAGE}/new{len(self.folders)}")
        self.steps.append((self.folders[-1], _away(path)))

    def orders(self) -> bytes:
        """The plan, as the installer reads it."""
        digests = {f"{STAGE}/{n}": digest(data) for n, data in enumerate(self.staged, 1)}
        return json.dumps(
            {"digests": digests, "folders": self.folders, "steps": self.steps}
        ).encode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def backup_name(path: str, taken: Iterable[str]) -> str:
    """The next numbered backup of `path`."""
    name = PurePosixPath(path)
    number = max(_backups(name.name, taken), default=0) + 1
    return str(name.with_stem(f"{name.stem}.before-picohop.{number}"))


def in_package(path: str) -> bool:
    return path.partition("/")[0] == PACKAGE


def installation(
    board: Survey, files: Mapping[str, bytes], unwanted: Collection[str] = (), packed: bytes = b""
) -> Plan:
    """Make the board hold `files`, and none of `unwanted`. `packed` is as in `Plan`."""
    plan, installed = Plan(packed=packed), board.installed
    if packed:
        board = board.without_package()
    if MAIN in board.sizes and not board.has_our_main:
        plan.keeps_main = bundle.uses_picohop(board.contents[MAIN])
        if not plan.keeps_main:
            plan.moves[MAIN] = backup_name(MAIN, board.sizes)
    theirs = [path for path in files if "/" not in path and path not in (MAIN, *_DATA)]
    for path in theirs + ([] if installed else list(_DATA)):
        if path in board.sizes and not (path in files and _same(board, path, files[path])):
            plan.moves[path] = backup_name(path, board.sizes)

    plan.copies = {
        path: data
        for path, data in files.items()
        if not _same(board, path, data) and not (path == MAIN and plan.keeps_main)
    }
    # An old .py would hide the .mpy of the same name, and so would an old folder.
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents} - {"."}
    there = {*board.sizes, *board.folders}
    plan.deletions = [path for path in (*unwanted, WITHDRAWN) if path in there - {*plan.moves}]
    plan.deletions += [
        path
        for path in sorted(there - {*files} - folders)
        if str(PurePosixPath(path).parent) in folders
    ]
    if plan.copies or plan.deletions or plan.moves:
        _add_steps(plan, board, sorted(folders - board.folders))
    return plan


def _add_steps(plan: Plan, board: Survey, new_folders: list[str]) -> None:
    staged = {path: plan.stage(data) for path, data in plan.copies.items()}
    replaced = [path for path in staged if path in board.sizes and path not in plan.moves]
    if PACKAGE in board.folders:
        plan.steps.append((PACKAGE, AWAY))
    plan.steps += plan.moves.items()
    if MAIN in replaced:  # in one step, as it is what asks for flashing
        replaced.remove(MAIN)
        plan.steps.append((staged.pop(MAIN), MAIN, plan.stage(board.contents[MAIN])))
    elif MAIN in staged:
        plan.steps.append((staged.pop(MAIN), MAIN))
    for path in plan.deletions + replaced:
        plan.set_aside(path)
    for path in new_folders:
        plan.make_folder(path)
    plan.steps += [(waiting, _away(path)) for path, waiting in staged.items()]


def removal(board: Survey) -> Plan:
    """Take picohop off the board, and put back what it moved aside. `withdraw` comes first."""
    plan = Plan(keeps_main=MAIN in board.sizes and not board.has_our_main)
    if board.installed:
        # The folder goes late: while it is there, a second try knows the rest to be ours.
        ours = [*board.learnt_files, *_DATA, WITHDRAWN, PACKAGE]
        ours += [MAIN] * board.has_our_main
        plan.deletions = [path for path in ours if path in board.sizes or path in board.folders]
    for path in (MAIN, *_DATA):
        backups = _backups(path, board.sizes)
        if backups and (path in plan.deletions or path not in board.sizes):
            plan.moves[backups[max(backups)]] = path
    for path in dict.fromkeys(WITHDRAWN if path == PACKAGE else path for path in plan.deletions):
        plan.set_aside(path)
    plan.steps += plan.moves.items()
    return plan


def _same(board: Survey, path: str, data: bytes) -> bool:
    return board.digests.get(path) == digest(data)


def _away(path: str) -> str:
    """`path` as it is while the package's folder is in the staging folder."""
    return f"{STAGE}/{path}" if in_package(path) else path


def _backups(path: str, names: Iterable[str]) -> dict[int, str]:
    found = filter(None, map(_BACKUP.fullmatch, names))
    return {int(match[2]): match[0] for match in found if match[1] + match[3] == path}
