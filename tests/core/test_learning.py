"""Learning and forgetting on the board: what it recalls afterwards, and what survives."""

from pathlib import Path

import numpy as np
import pytest

import picohop
from picohop import Model
from picohop.patterns import noise
from support import run_script
from support.models import SHAPES, WIDE, model_of

BOARD = Path(__file__).parents[1] / "board"
RING = b"\xf9\x9f"
X, T = b"\x96\x69", b"\xf4\x44"


@pytest.fixture
def flash(firmware, tmp_path):
    """Put a model on the virtual board, and load it as after a reset."""

    def flash(model=None):
        if model:
            model.save(tmp_path / "model.hop")
        return firmware("memory").Memory.load()

    return flash


@pytest.mark.parametrize(
    ("rule", "after"), [("hebb", "hebb"), ("sweep", "dense"), ("dense", "dense")]
)
@pytest.mark.parametrize("levels", [1, 3])
def test_a_board_that_has_learnt_is_the_host_trained_on_everything(flash, rule, after, levels):
    rng = np.random.default_rng(levels)
    greys = np.concatenate([rng.integers(0, 2, (3, 21)), rng.integers(0, 2, (1, 21)).repeat(7, 0)])
    greys = np.where(np.eye(10, 21), 16 - 16 * greys, 16 * greys) // rng.integers(1, levels + 1, 21)
    labels = ["a", "b", "c"] + ["d"] * 6 + ["e"]
    whole = picohop.train(greys, after, labels=labels, levels=levels)
    part = picohop.train(whole.patterns[:3], rule, labels=labels[:3])
    memory = flash(
        Model(whole.shape, rule, part.patterns, part.labels, part.network, coding=whole.coding)
    )
    for label, pattern in zip(labels[3:], whole.patterns[3:], strict=True):
        assert memory.learn(label, np.packbits(pattern > 0).tobytes())
    memory = flash()
    assert memory.model.rule == after
    assert list(memory.model.spreads[3:]) == [whole.spreads["d"], whole.spreads["e"]]
    for cue in noise.flip(whole.patterns.repeat(5, 0), 0.05, rng):
        theirs, ours = memory.recall(np.packbits(cue > 0).tobytes()), whole.recall(cue)
        assert theirs.state == np.packbits(ours.state > 0).tobytes()
        assert (theirs.flips, theirs.sweeps, theirs.energy) == (
            ours.flips,
            ours.sweeps,
            ours.energy,
        )


def test_hebb_chosen_by_auto_becomes_dense_and_forgetting_brings_the_weights_back(flash):
    named = model_of(SHAPES)
    memory = flash(Model(named.shape, "hebb", named.patterns, named.labels, auto=True))
    memory.learn("O", RING)
    assert memory.model.rule == "dense"
    memory.forget("O")
    assert memory.model.weights == flash().model.weights != bytearray()


def test_a_flashed_label_stays_forgotten_until_another_model_is_flashed(flash):
    memory = flash(model_of(SHAPES))
    memory.forget("X")
    memory.learn("cross", X)
    memory.learn("O", RING)
    assert flash().labels == ["T", "L", "cross", "O"]
    assert flash(model_of(SHAPES, "dense")).labels == ["X", "T", "L", "O"]


def test_lessons_of_another_shape_wait_for_their_model(flash):
    flash(model_of(SHAPES)).learn("O", RING)
    other = flash(model_of(WIDE))
    assert (other.labels, "4x4" in other.warning) == (["left", "top"], True)
    assert flash(model_of(SHAPES)).labels == ["X", "T", "L", "O"]


def test_an_empty_memory_says_so_and_learns(flash):
    empty = Model((4, 4), "dense", np.empty((0, 16), np.int8), ())
    memory = flash(empty)
    assert memory.recall(X).outcome == empty.recall(np.eye(4)).outcome == "unknown"
    memory.learn("X", X)
    assert memory.recall(X).label == "X"
    memory.forget("X")
    assert flash().recall(X).label is None


def test_what_is_refused_changes_nothing(flash):
    memory = flash(model_of(SHAPES))
    assert memory.learn("T", T) is False
    for refused, words in [
        (lambda: memory.learn("tee", T), "stored as T"),
        (lambda: memory.learn("=A1", RING), "formula"),
        (lambda: memory.learn("O", RING * 2), "2 bytes"),
        (lambda: memory.forget("Q"), "no pattern is labelled Q"),
        (lambda: memory.recall([0, 1]), "2 bytes"),
        (lambda: memory.recall("ab"), "2 bytes"),
        (lambda: memory.recall(X, order="any"), "fixed, random or sync"),
    ]:
        with pytest.raises(ValueError, match=words):
            refused()
    assert [*memory.lessons(), *flash().lessons()] == []


@pytest.mark.parametrize("tier", ["unix"])
def test_power_cuts_and_a_full_disk_lose_nothing_acknowledged(tier):
    files = {"model.hop": model_of(SHAPES).to_bytes()}
    cuts, refusal = run_script(tier, BOARD / "power_cuts.py", files).splitlines()
    assert int(cuts) > 50
    assert refusal == "the board's disk is full or failing, so nothing was changed"


@pytest.mark.parametrize("tier", ["unix", "chip"])
def test_a_board_out_of_heap_refuses_to_learn_and_carries_on(tier):
    model = picohop.train(np.random.default_rng(0).integers(0, 2, (2, 2048)), "dense")
    files = {"model.hop": model.to_bytes()}
    assert run_script(tier, BOARD / "out_of_heap.py", files).splitlines() == [
        "the board is out of memory, so nothing was changed",
        "1 ['1', '2']",
        "['1', '2', 'new']",
    ]


def test_learning_and_forgetting_in_any_order_leave_what_a_restart_would_load(flash):
    rng = np.random.default_rng(0)
    memory = flash(picohop.train(rng.integers(0, 2, (9, 6, 7)), "sweep", labels="aabbccdde"))
    buffers = memory.model.buffers
    for _ in range(60):
        label = str(rng.choice(list("abcxyz")))
        if label in memory.labels and rng.random() < 0.3:
            memory.forget(label)
        else:
            memory.learn(label, rng.bytes(6))
        again = flash()
        for name in "rule", "names", "patterns", "owners", "spreads":
            assert getattr(memory.model, name) == getattr(again.model, name)
        assert memory.recall(cue := rng.bytes(6)) == again.recall(cue)
    assert memory.model.buffers is buffers


def test_exactly_as_many_patterns_fit_as_the_room_says(flash):
    memory = flash(Model((64, 64), "dense", np.empty((0, 4096), np.int8), (), shift=0))
    rng, room = np.random.default_rng(0), memory.room
    assert room >= 100
    for number in range(room):
        memory.learn(f"label {number % 50}", rng.bytes(512))
    with pytest.raises(ValueError, match="full, so nothing was changed"):
        memory.learn("more", rng.bytes(512))
    memory.forget("label 3")
    assert memory.learn("more", rng.bytes(512))
    assert flash().labels == memory.labels


def test_lessons_that_were_set_aside_come_back_with_their_shape(flash):
    flash(model_of(SHAPES)).learn("O", RING)
    flash(model_of(WIDE)).learn("dot", b"\x80\x00")
    memory = flash(model_of(SHAPES))
    assert (memory.labels[3:], memory.warning) == (["O"], None)
    assert memory.other_files == ["model.learnt"]
    memory.learn("dot", b"\x80\x00")
    assert flash().labels[3:] == ["O", "dot"]
    assert flash(model_of(WIDE)).labels[2:] == ["dot"]


def test_a_model_that_straightens_its_cues_straightens_what_it_learns(flash):
    bar, ell = np.zeros((2, 9, 9), bool)
    bar[2:7, 4] = ell[:4, 0] = ell[3, :3] = True
    stored = np.where(bar, 1, -1).astype(np.int8).reshape(1, -1)
    model = Model((9, 9), "prototypes", stored, ("I",), upright=True, measured_spreads={"I": 7})
    flash(model).learn("L", np.packbits(ell).tobytes())
    memory = flash()
    result = memory.recall(np.packbits(np.roll(ell, (5, 6), (0, 1))).tobytes())
    assert (result.label, result.distance, list(memory.model.spreads)) == ("L", 0, [7, 0])
    assert list(memory.lessons()) == [("L", np.packbits(ell).tobytes())]


@pytest.mark.parametrize(("name", "value"), [("tie", "up"), ("radius", -1), ("radius", "4")])
def test_a_bad_default_is_a_value_error(flash, name, value):
    memory = flash(model_of(SHAPES))
    setattr(memory, name, value)
    with pytest.raises(ValueError, match=name):
        memory.recall(X)


def test_a_picture_that_lies_across_two_stored_rows_is_not_held(firmware):
    data = firmware("common.model_data")
    model = data.ModelData("dense", 8, 4)
    model.patterns, model.names, model.owners = bytearray(b"abcdefghcdef"), "XYZ", [0, 1, 2]
    found = [data.label_of(model, bits) for bits in (b"abcd", b"bcde", b"cdef", b"efgh")]
    assert found == ["X", None, "Z", "Y"]
