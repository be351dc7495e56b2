"""Timings of `explore`, the classifier and `recall --plot`, at a usual size and ten times that."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir

import numpy as np
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

import picohop
from benchmarks import Row, duration, problem
from benchmarks.host import timed_command
from picohop.sklearn import HopfieldClassifier


def _explore(seed: int) -> Iterator[Row]:
    """Weights with every digit of a float are the slowest: their exact sums pass 64 bits."""
    for units in 12, 16:
        weights = np.triu(np.random.default_rng(seed).normal(size=(units, units)), 1)
        np.savetxt(f"{units}.txt", weights + weights.T)
        picohop.train(problem(seed, units, 3, 0)[0], "hebb").save(f"{units}.hop")
    for name, suffix in ("a model", "hop"), ("random decimals", "txt"):
        large, small = (timed_command(f"explore {units}.{suffix}") for units in (16, 12))
        yield f"`explore`, {name}, 16 units", large, f"12 units, a 16th of the states: {small}"


def _classifier(seed: int) -> Iterator[Row]:
    """Ten times the digits are made by adding noise to them."""
    samples, labels = load_digits(return_X_y=True)
    for copies in 1, 10:
        noise = np.random.default_rng(seed).integers(-2, 3, (copies * len(labels), 64))
        x = (np.tile(samples, (copies, 1)) + noise * (copies > 1)).clip(0, 16)
        times = []
        for classifier in HopfieldClassifier(), KNeighborsClassifier(1):
            start = time.perf_counter()
            classifier.fit(x, np.tile(labels, copies))
            fitted = time.perf_counter()
            classifier.predict(x)
            times.append(f"{duration(fitted - start)}, {duration(time.perf_counter() - fitted)}")
        yield f"Classifier `fit`, `predict`, {len(x):,} digits", times[0], f"1-NN {times[1]}"


def _plot(seed: int) -> Iterator[Row]:
    for side in 16, 51:
        patterns, cues = problem(seed, side * side, 8, 8, 0.2)
        picohop.train(patterns, "hebb").save(f"{side}.hop")
        np.save(f"{side}.npy", cues.reshape(-1, side, side))
    for kind in "png", "gif":
        large, small = (
            timed_command(f"recall {n}.npy -m {n}.hop --plot out.{kind}") for n in (51, 16)
        )
        yield f"`recall --plot`, {kind.upper()}, 8 cues of 51x51", large, f"16x16: {small}"


def rows(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from _explore(seed)
        yield from _plot(seed)
    yield from _classifier(seed)
