"""Print the manual's tables of timings, with every peer in the same run.

    python tools/benchmark.py [host | chip | parts | studio] [--seed S] [--mnist FOLDER]

The host table needs the `dev` extra. The chip table needs PICOHOP_UF2 and arm-none-eabi-gcc too,
and the table of parts needs PICOHOP_UF2. The studio's needs Chromium.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core for everyone; numpy reads this on import


def print_table(
    title: str, rows: Iterable[Sequence[str]], headings: Sequence[str] = ("picohop", "Beside it")
) -> None:
    click.echo(f"\n| {title} | {' | '.join(headings)} |\n|---|{'---|' * len(headings)}")
    for row in rows:
        click.echo("| " + " | ".join(row) + " |")


@click.command(help=__doc__)
@click.argument("which", type=click.Choice(["host", "chip", "parts", "studio"]), required=False)
@click.option("--seed", default=2027, help="Choose other patterns and cues.")
@click.option("--mnist", type=click.Path(path_type=Path), help="A folder with its four IDX files.")
def main(which: str | None, seed: int, mnist: Path | None) -> None:
    if which in ("host", None):
        from benchmarks import features, homework, host

        print_table("Host", host.rows(seed))
        print_table("Features", features.rows(seed), features.HEADINGS)
        print_table("Homework", homework.rows(seed))
    if which in ("chip", None):
        from benchmarks import chip

        print_table("Emulated Pico", chip.rows(seed, mnist))
    if which in ("parts", None):
        from benchmarks import parts

        print_table("Parts on the emulated Pico", parts.rows(seed))
    if which in ("studio", None):
        from benchmarks import studio

        print_table("Studio", studio.rows(seed), studio.HEADINGS)


if __name__ == "__main__":
    main()
