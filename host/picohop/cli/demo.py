"""`picohop demo`: the whole job, with no board and no files."""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from picohop import examples, read_patterns, train
from picohop.cli import _options
from picohop.cli._batches import Batch, BoardMemory, answer_all, json_lines
from picohop.drawing import draw_results, fits_blocks, side_by_side
from picohop.link import Board


@click.command()
@_options.noise(default=0.2, show_default=True, help="Flip each pixel with this probability.")
@_options.board_seed(help="Choose other damage.")
@_options.as_json
def command(noise: float, seed: int, as_json: bool) -> None:
    """Train Hebb weights on eight figures, and have a virtual board repair damaged copies."""
    figures = read_patterns(examples.bundled()["figures.txt"])
    model = train(figures, rule="hebb")
    with tempfile.TemporaryDirectory(prefix="picohop-") as folder:
        path = Path(folder, "figures.hop")
        model.save(path)
        with Board.open(f"sim://{path}") as board:
            batches = list(answer_all(BoardMemory(board), figures, noise=noise, seed=seed))
    if as_json:
        for batch in batches:
            click.echo(json_lines(batch, model.shape, with_cues=True))
        return

    click.echo(
        f"Hebb's rule has stored {len(figures)} figures in the weights of {model.units} units.\n"
        f"Each is sent to a virtual board with about {noise:.0%} of its pixels flipped.\n"
    )
    _print_gallery(batches, model.shape)
    right = sum(batch.results[0]["label"] == batch.labels[0] for batch in batches)
    click.echo(
        f"The board repaired and named {right} of {len(batches)}. To do the same by hand:\n\n"
        "  picohop examples figures\n"
        "  picohop train figures.txt -o figures.hop --rule hebb\n"
        f"  picohop recall figures.txt -p sim://figures.hop --noise {noise:g} --seed {seed}\n\n"
        "With a Pico attached, `picohop flash figures.hop` puts the same memory on it."
    )


def _print_gallery(batches: list[Batch], shape: tuple[int, int]) -> None:
    """Each cue beside its answer, as many abreast as the terminal takes."""
    blocks = fits_blocks(sys.stdout, 2 * shape[1])
    panels = []
    for _, levels, results in batches:
        fields = results[0]
        caption = fields["outcome"]
        if fields["label"]:
            caption += f" {fields['label']}, {fields['flips']} flips"
        panels.append([*draw_results(levels, results, shape, blocks)[0], caption])
    gap = " " * 6
    abreast = max(1, (shutil.get_terminal_size().columns + len(gap)) // len(panels[0][0] + gap))
    for start in range(0, len(panels), abreast):
        lines = side_by_side(panels[start : start + abreast], gap)
        click.echo("\n".join(line.rstrip() for line in lines) + "\n")
