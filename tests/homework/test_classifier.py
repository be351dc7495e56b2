"""The scikit-learn classifier."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

import picohop
from picohop.sklearn import HopfieldClassifier
from support import run_cli

CANNOT_APPLY = {
    "check_array_api_input": "it runs only with SCIPY_ARRAY_API set, and picohop is numpy alone",
    "check_classifier_data_not_an_array": "half of it needs pandas, which is no dependency",
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_every_check_that_can_run():
    results = check_estimator(HopfieldClassifier())
    assert len(results) > 40
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= set(CANNOT_APPLY)


def test_it_reads_95_percent_of_the_digits():
    assert cross_val_score(HopfieldClassifier(), *load_digits(return_X_y=True), cv=5).mean() >= 0.95


def test_a_few_measurements_are_cut_finely_enough_to_tell_apart():
    assert cross_val_score(HopfieldClassifier(), *load_iris(return_X_y=True), cv=5).mean() >= 0.9


@pytest.mark.parametrize(
    "classes", [[7, -1, 30], [1.0, 2.0, 3.0], ["a", "b", "c"], [" =x", "", "é" * 40], [True, False]]
)
@pytest.mark.parametrize("scale", [(0, 1), (-1, 1), (0, 255), (3, 16), (-1, 0)])
def test_labels_come_back_as_they_were_given(classes, scale):
    rng = np.random.default_rng(0)
    samples, labels = rng.choice(scale, (len(classes), 40)), np.array(classes)
    predicted = HopfieldClassifier(rule="hebb").fit(samples, labels).predict(samples)
    assert predicted.dtype == labels.dtype
    assert predicted.tolist() == classes


def test_its_model_runs_on_a_board():
    samples, labels = load_digits(return_X_y=True)
    classifier = HopfieldClassifier("8x8", 3, "dense").fit(samples[:100], labels[:100])
    classifier.model_.save("digits.hop")
    assert picohop.load("digits.hop").shape == (8, 8)
    np.save("cues.npy", samples[100:120].reshape(-1, 8, 8))
    lines = run_cli("recall", "cues.npy", "-p", "sim://digits.hop", "--json").json
    named = [
        (line["label"], str(p))
        for line, p in zip(lines, classifier.predict(samples[100:120]), strict=True)
        if line["label"]
    ]
    assert len(named) > 10
    assert all(board == host for board, host in named)


def test_fit_reports_progress_only_when_verbose(capsys):
    samples, labels = load_digits(n_class=3, return_X_y=True)
    quiet = HopfieldClassifier(rule="prototypes").fit(samples[:90], labels[:90])
    assert capsys.readouterr() == ("", "")
    told = HopfieldClassifier(rule="prototypes", verbose=1).fit(samples[:90], labels[:90])
    first, *learning, last = capsys.readouterr().out.splitlines()
    assert "Fitting 90 samples" in first
    assert 1 < len(learning) <= 10
    assert "Learning: 100%" in learning[-1]
    assert "by prototypes" in last
    assert told.model_.to_bytes() == quiet.model_.to_bytes()
