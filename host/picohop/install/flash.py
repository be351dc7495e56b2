"""Putting picohop on a board, and taking it off."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from picohop.errors import PicohopError
from picohop.files import StrPath
from picohop.install import bundle, checks, disk, learnt, plan, proof
from picohop.install.bundle import MODEL, PACKAGE, WIRING
from picohop.install.heap_check import Load
from picohop.install.learnt import LearntFiles
from picohop.install.mpremote import Remote, stopped
from picohop.install.plan import Changes, Consent
from picohop.install.proof import Proof
from picohop.link.client import Fields
from picohop.model import Model

Progress = Callable[[str], object]


@dataclass
class Flashed(Changes):
    """The changes, and what the board said about itself afterwards."""

    port: str = ""
    info: Fields = field(default_factory=dict)
    proof: Fields = field(default_factory=dict)


def flash(
    model: Model | None,
    port: str | None,
    consent: Consent,
    *,
    wiring: StrPath | None = None,
    drop_wiring: bool = False,
    merge: bool = False,
    drop_learnt: bool = False,
    folder: Path = Path(),
    progress: Progress = lambda line: None,
    tell: Progress | None = None,
) -> Flashed:
    """Install the firmware and `model`, or keep the board's model if it is None.

    What the board has learnt is first copied into `folder`. If the board then fails its proof, it
    gets its old files back. `progress` hears of each step. It also hears what the user should keep,
    such as the name of that copy, unless `tell` is given for that.
    """
    tell = tell or progress
    if model and wiring is not None:
        bundle.wiring_files(wiring, model)  # a mistake in it need not stop the board
    with stopped(port) as remote:
        done = Flashed(port=remote.port)
        progress(f"Checking the board on {remote.port}")
        platform, board = remote.survey()
        if board.recovered:
            tell("An earlier change was interrupted, so the files from before it are back")
        checks.check_platform(platform, remote.port)
        if not (architecture := bundle.architecture_for(platform.mpy or 0)):
            checks.check_source(platform, remote.port)
        model = model or _model_on(remote.read_model(board))

        kept, merged = LearntFiles.among(board.contents), None
        if merge:
            merged = learnt.merged(model, kept.meant_for(model), done.notes)
        dropped = kept.to_forget(model) if drop_learnt else kept.fitting(model)[:1] * merge
        model, kept = merged or model, kept.without(dropped)
        done.notes += kept.describe(model)

        files = bundle.board_files(model, wiring, architecture)
        wired = files.get(WIRING)
        if not wired and board.installed and WIRING in board.contents and not drop_wiring:
            checks.check_kept_wiring(wired := board.contents[WIRING], model, "on the board")
            done.notes.append("The board keeps its wiring.")
        done.notes += checks.check_outputs(wired, wiring, model, kept.in_force(model))
        load = Load(
            model, json.loads(wired) if wired else None, kept.count(model), not architecture
        )
        load.check(
            platform.heap,
            "this board",
            compiling="install an mpy-cross that compiles for this board's MicroPython",
            forgetting="give --forget-learnt, which first saves the patterns here",
        )
        if load.needs_lean(platform.heap):
            files |= bundle.firmware(architecture, lean=True)
            done.notes.append(
                "To leave this model its heap, part of the firmware is bytecode, which is slower."
            )
        read = partial(_firmware_on, remote, board, progress)
        changes = disk.fitting_plan(platform, board, files, dropped + [WIRING] * drop_wiring, read)
        if changes.moves:
            consent(changes.moves)

        done.saved = _back_up(board, folder, tell)
        if merged:
            path = learnt.save_dated(files[MODEL], folder, "merged", ".hop")
            done.saved.append(str(path))
            tell(f"The merged model is in {path}")
        prove = partial(proof.prove, remote.port, model, kept.in_force(model), bool(wired))
        if changes.steps:
            passed = _change(remote, board, changes, prove, progress, tell)
        else:
            progress("Restarting")
            remote.start(own_main=changes.keeps_main)
            passed = prove()
    done.copied, done.deleted, done.moved = list(changes.copies), changes.deletions, changes.moves
    done.unchanged = len(files) - len(changes.copies) - changes.keeps_main
    done.info, done.proof = passed.info, passed.recalled
    done.notes += passed.notes
    if changes.keeps_main:
        done.notes.append("The board's own main.py uses picohop, so it stays and runs.")
        if not bundle.serves(board.contents[bundle.MAIN]):
            done.notes.append(
                "It does not call serve(), so `record`, `monitor` and typed commands get no answer."
            )
    if done.info["rule"] != model.rule:
        done.notes.append(
            f"What was learnt on the board sets the {model.rule} weights aside: it recalls by "
            f"{done.info['rule']} until `picohop flash --merge`."
        )
    return done


def remove(
    port: str | None,
    consent: Callable[[list[str]], object],
    folder: Path = Path(),
    tell: Progress = lambda line: None,
) -> Changes:
    """Delete picohop's files, which `consent` is shown, and put back what it moved aside."""
    with stopped(port) as remote:
        _, board = remote.survey()
        changes = plan.removal(board)
        done = Changes(deleted=changes.deletions, moved=changes.moves)
        if changes.deletions:
            consent(changes.deletions)
        done.saved = _back_up(board, folder, tell)
        if board.has_firmware:
            remote.withdraw()
        if changes.steps:
            remote.apply(changes)
            remote.finish()
    if changes.keeps_main and bundle.uses_picohop(board.contents[bundle.MAIN]):
        done.notes.append("The board's own main.py stays, but it imports picohop, which is gone.")
    return done


def _change(
    remote: Remote,
    old: plan.Survey,
    changes: plan.Plan,
    prove: Callable[[], Proof],
    progress: Progress,
    tell: Progress,
) -> Proof:
    """Make the changes, and keep them only if the board then passes its proof."""
    try:
        remote.apply(changes, _counter(changes, progress))
        progress("Trying the new files")
        remote.start_trial()
        passed = prove()
        remote.finish()
    except PicohopError as error:
        raise type(error)(_go_back(remote, old, str(error), progress)) from None
    except BaseException:  # such as Ctrl-C
        tell(_go_back(remote, old, "Stopped", progress))
        raise
    progress("Restarting")
    if not changes.keeps_main:
        remote.start(own_main=False)
        proof.check_answers(remote.port)
    return passed


def _go_back(remote: Remote, old: plan.Survey, reason: str, progress: Progress) -> str:
    """Undo the changes and try the old files. Returns `reason`, with what came of that."""
    progress("Putting the old files back")
    try:
        result = remote.undo()
    except PicohopError:
        return (
            f"{reason}. The board is out of reach, and has kept its old files: unplug it, plug it "
            "in and run `picohop flash`, which puts them back"
        )
    if result.crash:
        reason = f"the new firmware crashed ({result.crash})"
    if not result.undone:
        return reason
    if PACKAGE not in old.folders or MODEL not in old.sizes:
        return f"{reason}. The board has its old files back"
    with suppress(PicohopError):
        remote.start(own_main=not old.has_our_main)
        proof.check_answers(remote.port)
        return f"{reason}. The board has its old files back, and its old model answers"
    return f"{reason}. The board has its old files back, but they do not answer either"


def _model_on(data: bytes | None) -> Model:
    if data is None:
        raise PicohopError("the board has no model to keep: give a MODEL, or --shape WxH")
    try:
        return Model.from_bytes(data)
    except PicohopError as error:
        raise PicohopError(f"the board's model cannot be kept ({error}): give a MODEL") from None


def _firmware_on(remote: Remote, board: plan.Survey, progress: Progress) -> dict[str, bytes]:
    progress("Packing the old firmware, to make room on the disk")
    return remote.read_firmware(board)


def _back_up(board: plan.Survey, folder: Path, tell: Progress) -> list[str]:
    contents = map(board.contents.get, board.learnt_files)
    copies = (learnt.back_up(data, folder) for data in contents if data)
    saved = list(dict.fromkeys(str(path) for path in copies if path))
    for path in saved:
        tell(f"What the board has learnt is in {path}")
    return saved


def _counter(changes: plan.Plan, progress: Progress) -> Progress:
    numbers = {path: number for number, path in enumerate(changes.copies, 1)}
    return lambda path: progress(
        f"Copying {numbers[path]}/{len(numbers)}: {path} ({len(changes.copies[path]):,} bytes)"
    )
