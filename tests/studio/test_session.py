"""What the page is told agrees with the library, and what it sends is checked."""

import base64
import json

import numpy as np
import pytest

import picohop
from picohop.errors import PicohopError
from picohop.studio.board.wirings import LEGS
from picohop.training import stability
from picohop_board.common.rules import RULES


def unpack(text):
    bits, _, data = text.rpartition(":")
    levels = np.frombuffer(base64.b64decode(data), np.int8)
    if bits:
        return np.where(np.unpackbits(levels.view(np.uint8), count=int(bits)), 100, -100)
    return levels


def model_of(studio, **options):
    """As `picohop train` would make it from the saved file."""
    return picohop.train(picohop.read_patterns(studio.editor.file.path), **options)


def played(view):
    levels = unpack(view["answer"]["start"]).copy()
    for pixel, level in zip(view["film"]["pixels"], view["film"]["levels"], strict=True):
        levels[pixel] = level
    return levels


@pytest.mark.parametrize("rule", ["auto", *RULES])
def test_the_film_is_the_models_own_recall(drive, rule):
    studio = drive()
    studio.start_from("figures")
    studio("editor.configure", rule=rule, levels=1, radius=None)
    studio("cue.damage", noise=20, unknown=20)
    model = model_of(studio, rule=rule)
    for order in ("fixed", "random", "sync"):
        studio("recall.configure", order=order, clamp=False)
        view = json.loads(json.dumps(studio.view))
        result = model.recall(unpack(view["cue"]["picture"]), order=order)
        assert view["memory"]["rule"] == model.rule
        assert view["answer"]["reason"].startswith(result.reason)
        assert np.array_equal(played(view), 100 * result.state)
        assert view["film"]["energies"][-1] == result.energy
        for bar, shares in zip(view["answer"]["bars"], view["film"]["bars"], strict=True):
            agree = (model.patterns[model.labels.index(bar["label"])] == result.state).sum()
            assert (unpack(shares)[0], unpack(shares)[-1]) == (bar["cue"], 100 * agree // 120)


def test_greys_play_as_shades(drive):
    studio = drive()
    studio.start_from("figures")
    studio("editor.configure", rule="dense", levels=3, radius=None)
    assert len(studio.view["film"]["pixels"]) == 2 * 3 * 120
    assert np.array_equal(played(studio.view), studio.editor.selected.grid.ravel())


def test_a_cue_that_was_moved_back_or_partly_hidden_is_shown_so(drive):
    studio = drive()
    studio.start_from("figures")
    studio("cue.damage", noise=0, unknown=0)
    assert studio.view["answer"]["prepared"] is None

    studio("cue.move", down=0, right=1)
    answer, pattern = studio.view["answer"], studio.editor.selected.grid.ravel()
    assert "moved" in answer["prepared"]
    assert (unpack(studio.view["cue"]["picture"]) * pattern < 0).any()
    assert (unpack(answer["start"]) * pattern >= 0).all()

    studio("cue.move", down=0, right=-1)
    studio("cue.paint", pixels=list(range(70, 120)), level=-100)
    assert "band" in studio.view["answer"]["prepared"]
    assert not unpack(studio.view["answer"]["start"])[70:].any()
    assert studio.view["answer"]["label"] == "1"


def test_more_noise_only_adds_to_the_damage(drive):
    studio = drive()
    studio.start_from("figures")
    wrong = []
    for noise in (10, 30):
        studio("cue.damage", noise=noise, unknown=0)
        cue = unpack(studio.view["cue"]["picture"])
        wrong.append(set(np.flatnonzero(cue != studio.editor.selected.grid.ravel())))
    assert set() < wrong[0] < wrong[1]


@pytest.mark.parametrize("rule", ["hebb", "storkey"])
def test_the_weights_and_the_unstable_patterns_are_the_models(drive, rule):
    studio = drive()
    studio.start_from("digits-5x7")
    studio("editor.configure", rule=rule, levels=1, radius=None)
    studio("memory.probe", pixel=12)
    model, view = model_of(studio, rule=rule), studio.view
    shown = unpack(view["connections"]["picture"]) / 100 * view["connections"]["largest"]
    assert np.allclose(shown, model.weights[12], atol=view["connections"]["largest"] / 100)
    unstable = [studio.editor.sheet.find(key).label for key in view["memory"]["unstable"]]
    assert unstable == [model.labels[row] for row in stability.unstable(model)] != []


def test_overloading_hebb_holds_the_first_patterns_and_loses_them_later(drive):
    studio = drive()
    studio.start_from("figures")
    before = studio.editor.file.path.read_bytes()
    studio("memory.overload", own=True)
    counts = studio.view["overload"]["counts"]
    assert studio.view[f"overload {counts.index(8)}"]["stable"] == 8
    assert studio.view[f"overload {len(counts) - 1}"]["stable"] < counts[-1] / 2
    assert studio.editor.file.path.read_bytes() == before


@pytest.mark.parametrize("shape", ["1x1", "300x1", "1x7", "128x128"])
def test_any_supported_size_works(drive, shape):
    studio = drive()
    studio("editor.start_blank", shape=shape)
    studio("editor.configure", rule="dense", levels=1, radius=None)
    studio("cue.damage", noise=0, unknown=0)
    studio.draw(0)
    assert studio.view["answer"]["label"] == "pattern 1"
    assert len(studio.view["memory"]["weights"]["pixels"]) <= 256


def test_every_bundled_set_opens_with_a_wiring_that_suits_it(drive):
    studio = drive()
    for each in studio.view["sets"]:
        studio.start_from(each["name"])
        assert not studio.view["wiring"].get("problem")
    studio.start_from("keypad")
    legs = studio.view["wiring"]["legs"]
    assert len(LEGS.split()) == 40
    assert [number for number, leg in enumerate(legs, 1) if leg["use"]] == [
        4,
        5,
        6,
        7,
        9,
        10,
        11,
        12,
    ]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("editor.view", {}), ("editor._start", {"sheet": 1}), ("jobs.clear", {}),
        ("editor.file", {}),
        ("editor.start_from", {"index": "figures.txt"}), ("editor.start_from", {"index": -1}),
        ("editor.start_from", {"index": True}), ("editor.save", {"path": "other.txt"}),
        ("board.choose", {"index": "sim://folder"}), ("board.wire", {"index": "pad.toml"}),
        ("board.wire", {"index": 99}),
        ("cue.paint", {"pixels": [144], "level": 100}),
        ("cue.paint", {"pixels": [0.5], "level": 0}),
        ("editor.configure", {"rule": "best", "levels": 1, "radius": None}),
        ("editor.take_files", {"files": {}, "options": {"paths": "a.txt"}, "instead": False}),
    ],
)  # fmt: skip
def test_an_event_that_the_page_would_not_send_is_refused(drive, tmp_path, name, arguments):
    with pytest.raises(PicohopError, match="did not understand"):
        drive()(name, **arguments)
    assert list(tmp_path.iterdir()) == []
