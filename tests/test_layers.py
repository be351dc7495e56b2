"""The parts of each package form layers, and the names in the manual stay where they are."""

import ast
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# Lowest first. A part may import only from the parts before it.
LAYERS = {
    "host/picohop": (
        "errors files drawing notebook patterns network paper hopfield results model training "
        "analysis sklearn examples wiring link install problems sim monitor studio cli __main__"
    ),
    "firmware/picohop_board": (
        "common heap files network lessons opening learning memory parts station shell app main "
        "flashing"
    ),
}


def imported(path, folder):
    """The parts of its own package that a file names in any import, wherever that stands."""
    package = ".".join(path.relative_to(folder.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith(folder.name + "."))


@pytest.mark.parametrize("package", LAYERS)
def test_a_part_imports_only_from_the_layers_below_it(package):
    folder, layers = ROOT / package, LAYERS[package].split()
    upward = [
        (str(path.relative_to(folder)), other)
        for path in folder.rglob("*.py")
        if (part := path.relative_to(folder).parts[0].removesuffix(".py")) in layers
        for other in imported(path, folder)
        if other in layers[layers.index(part) + 1 :]
    ]
    assert upward == []
    parts = {path.relative_to(folder).parts[0] for path in folder.rglob("*.py")}
    assert {part.removesuffix(".py") for part in parts} - {"__init__"} == set(layers)
    assert len(list(folder.glob("*.py"))) <= 10


@pytest.mark.parametrize(
    "name",
    [
        "link.Board", "link.BoardError", "link.LinkError", "patterns.format_patterns",
        "problems.Tasks", "problems.read_cities", "problems.solve", "sim.VirtualBoard",
        "sim.open_port", "sim.launch.virtual_board", "sim.protocol_sim.Serial",
    ],
)  # fmt: skip
def test_the_names_in_the_manual_import(name):
    module, _, attribute = f"picohop.{name}".rpartition(".")
    assert callable(getattr(import_module(module), attribute))
