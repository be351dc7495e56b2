"""The firmware compiles for the RP2040, and its Thumb loops do what its viper loops do.

This runs the loops on an emulated Cortex-M0+ core alone, so it needs no MicroPython image.
"""

import ast
import io
import re
import struct
from array import array
from collections import Counter

import numpy as np
from rp2040py.rp2040 import RP2040

from picohop.install import bundle
from picohop.link import selftest

CODE, DATA, STACK, RETURN = 0x20000000, 0x20001010, 0x20040000, 0x20001000
SAVED = range(4, 12)  # the registers that a function must leave as it found them


MODULES = ("bits", "matrix", "hebb")


def routines(module):
    """Each routine's machine code, from its `push {r1, r4-r7, lr}` on."""
    path = f"picohop_board/network/{module}_thumb"
    compiled, source = bundle.firmware("armv6m")[path + ".mpy"], bundle.firmware()[path + ".py"]
    names = re.findall(r"asm_thumb\ndef (\w+)", source.decode())
    starts = [match.start() for match in re.finditer(b"\xf2\xb5", compiled)]
    return {name: compiled[start:] for name, start in zip(names, starts, strict=True)}


def address(buffer):
    return np.frombuffer(buffer, np.uint8).ctypes.data


class Core:
    def __init__(self):
        self.mcu = RP2040()

    def call(self, code, arguments):
        """Run `code` on copies of the arguments. Return r0, and each buffer with its new bytes."""
        self._free, self._placed = DATA, {}
        self._write(CODE, code)
        core = self.mcu.core
        for register, value in enumerate([*map(self._pass, arguments), *range(100, 112)][:12]):
            core.registers[register] = value % 2**32
        before = [core.registers[register] for register in SAVED]
        core.pc, core.sp, core.lr = CODE, STACK, RETURN | 1
        for _ in range(2_000_000):
            if core.pc == RETURN:
                break
            core.execute_instruction()
        assert (core.pc, core.sp) == (RETURN, STACK)
        assert [core.registers[register] for register in SAVED] == before
        changed = [
            (buffer, self._read(at, len(bytes(buffer)) + 4)) for buffer, at in self._placed.values()
        ]
        assert all(data[-4:] == b"edge" for _, data in changed)
        return core.registers[0], [(buffer, data[:-4]) for buffer, data in changed]

    def _pass(self, value):
        if isinstance(value, int):
            return value
        if isinstance(value, tuple):  # as loops.bind makes it
            value = struct.pack(f"<{len(value)}I", *map(self._pass, value))
        if not len(value):
            return 0
        if isinstance(value, memoryview):
            return self._pass(value.obj) + address(value) - address(value.obj)
        if id(value) not in self._placed:
            self._placed[id(value)] = value, self._free
            self._write(self._free, bytes(value) + b"edge")
            self._free += (len(bytes(value)) + 7) // 4 * 4
        return self._placed[id(value)][1]

    def _write(self, address, data):
        self.mcu.sram[address - CODE : address - CODE + len(data)] = data

    def _read(self, address, size):
        return bytes(self.mcu.sram[address - CODE : address - CODE + size])


def test_every_module_compiles_for_the_rp2040():
    sources, compiled = bundle.firmware(), bundle.firmware("armv6m")
    assert {name.removesuffix("py") + "mpy" for name in sources} == set(compiled)


def test_the_thumb_loops_are_the_viper_loops(firmware):
    core, calls = Core(), Counter()

    def both(name, code, viper):
        def run(*arguments):
            theirs, buffers = core.call(code, arguments)
            ours, bound = viper(*arguments), arguments[0]
            assert ours is None or ours % 2**32 == theirs, name
            scratch = {"bits.compare": 8, "matrix.sweep_in_fours": 4}.get(name)
            diffs = bound[3 if name == "matrix.load" else 0] if "matrix" in name else None
            for buffer, data in buffers:
                if scratch is None or buffer is not bound[scratch]:
                    used = 16 + 8 * diffs[0] if buffer is diffs else None  # the rest is scratch
                    used = -8 if name == "matrix.load" and buffer is bound[11] else used
                    assert bytes(buffer)[:used] == data[:used], name
            calls[name] += 1
            return ours

        calls[name] = 0
        return run

    for module in MODULES:
        loops = firmware(f"network.{module}_viper")
        for name, code in routines(module).items():
            viper = getattr(loops, name) or loops.sweep.viper
            setattr(loops, name, both(f"{module}.{name}", code, viper))
            getattr(loops, name).viper = viper
    rng = np.random.default_rng(0)
    for kind in selftest.KINDS:
        for units in (1, 7, 8, 32, 37, 64, 65):
            model = selftest.random_model(kind, units, rng)
            contents = firmware("common.model_file").read(io.BytesIO(model.to_bytes()))
            network = firmware("network.recall").Recaller(contents)
            for _ in range(8):
                case = selftest.random_case(model, rng)
                del case.options["radius"]
                network.recall(array("b", case.levels.astype(np.int8)), **case.options)
                network.recall(rng.bytes((model.units + 7) // 8))
    assert min(calls.values()) > 20, calls


def test_the_modules_agree_on_the_constants_that_each_repeats():
    values = {}
    for path, source in bundle.firmware().items():
        if "/network/" in path or path.endswith("verdict.py"):
            for name, value in re.findall(r"(?m)^_?(\w+) = const\((\w+)\)", source.decode()):
                if (path, name) != ("picohop_board/common/verdict.py", "RIVAL"):  # a reason there
                    values.setdefault(name, set()).add(value)
    assert {name: found for name, found in values.items() if len(found) > 1} == {}


def wide_subscripts(function):
    """The names that index a ptr16 or a ptr32 in this function."""

    def is_wide(node):
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("ptr16", "ptr32")

    wide = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            for target in node.targets:
                names, values = (getattr(side, "elts", [side]) for side in (target, node.value))
                wide |= {name.id for name, v in zip(names, values, strict=False) if is_wide(v)}
    return {
        getattr(node.slice, "id", None)
        for node in ast.walk(function)
        if isinstance(node, ast.Subscript)
        and (is_wide(node.value) or getattr(node.value, "id", "") in wide)
    }


def test_no_register_indexes_a_wide_pointer():
    """MicroPython 1.26 and 1.27 would scale it in place, when a board compiles the source."""
    faults = []
    for path, source in bundle.firmware().items():
        for node in ast.walk(ast.parse(source)):
            if "micropython.viper" in map(ast.unparse, getattr(node, "decorator_list", [])):
                stored = [n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store)]
                stored.sort(key=lambda n: (n.lineno, n.col_offset))
                names = [a.arg for a in node.args.args] + [n.id for n in stored if hasattr(n, "id")]
                registers = set(list(dict.fromkeys(names))[:3])
                faults += [(path, node.name, name) for name in registers & wide_subscripts(node)]
    assert not faults, str(faults)
