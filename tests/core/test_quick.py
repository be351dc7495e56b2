"""A tagged request for a cue in hex is answered in a quicker way, which must say the same."""

import json

import numpy as np
import pytest

import picohop
from picohop.install import bundle
from picohop.link import selftest
from picohop.link.client import cue_text
from support.tiers import firmware_files

AWKWARD = ('say "hi"', "a\\b", "é{0}猫🙂", '"' * 64, "\\" * 64, "{12}", "7")
COUNTING = b"""
import gc
from picohop_board import app
from picohop_board.shell import commands
commands.COMMANDS["used"] = lambda session, words: ({"used": gc.mem_alloc()}, ())
app.serve()
"""


def serving(start_board, tier, model, main=None):
    files = {"main.py": main or bundle.main_file(), "model.hop": model.to_bytes()}
    board = start_board(tier, firmware_files(tier) | files)
    board.read_until(b"help.\r\n", 600)

    def ask(text):
        board.write(text.encode() + b"\r", 600)
        return json.loads(board.read_until(b"\n", 600)) | {"us": 0}

    return ask


@pytest.mark.parametrize("shape", [(9, 7), (260, 1), (20, 30)])
def test_it_says_what_the_usual_way_says(tier, start_board, shape):
    rng = np.random.default_rng(shape)
    pictures = np.zeros((len(AWKWARD), *shape))
    pictures[:, 2:-2] = rng.random(pictures[:, 2:-2].shape) < 0.4
    model = picohop.train(pictures, "dense", labels=AWKWARD, shift=2)
    ask, replies = serving(start_board, tier, model), []
    for tag in rng.integers(10**18, size=30):
        cue = cue_text(np.where(selftest.random_case(model, rng).levels > 0, 100, -100))
        replies.append(ask(f"@{tag} recall {cue}"))
        assert replies[-1] == ask(f"@{tag} recall {cue} order=fixed")
    assert {reply["label"] is None for reply in replies} == {False, True}
    assert any(reply["moved"] != [0, 0] for reply in replies)


def test_what_only_looks_like_such_a_request_goes_the_usual_way(tier, start_board):
    ask = serving(start_board, tier, picohop.train(np.eye(8), "dense"))
    assert ask("@007 recall 0x80")["tag"] == 7
    assert ask("@1 recall 0xC0") == ask("@1 recall 0xc0")
    for digits in ("8g", "8:", "8`", "800", "8@"):
        assert "error" in ask(f"@1 recall 0x{digits}")


@pytest.mark.parametrize("tier", ["unix", "chip"])
def test_it_leaves_the_collector_nothing(tier, start_board):
    patterns = np.random.default_rng(0).choice([-1, 1], (5, 256))
    ask = serving(start_board, tier, picohop.train(patterns, "hebb"), COUNTING)
    cue = cue_text(100 * np.where(np.arange(256) % 11, patterns[2], -patterns[2]))

    def garbage(requests):
        before = ask("@1 used")["used"]
        assert all(ask(f"@1 recall {cue}")["label"] == "3" for _ in range(requests))
        return ask("@1 used")["used"] - before

    garbage(1)
    assert garbage(100) == garbage(1)
