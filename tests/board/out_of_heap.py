"""Learn with the heap all but full, then with it free again."""

import gc
import sys

from picohop_board import heap
from picohop_board.common.model_data import pattern
from picohop_board.memory import Memory

memory = Memory.load()
new = bytes(range(256))
ballast = []
memory._filler = None  # which learning would free
heap.unload()
while gc.mem_free() > (12_000 if sys.maxsize >> 31 else 6_000):
    ballast.append(bytearray(min(gc.mem_free() // 50, 1000)))
try:
    memory.learn("new", new)
except ValueError as error:
    print(error)
print(memory.recall(pattern(memory.model, 0)).label, memory.labels)
ballast.clear()
memory.learn("new", new)
print(Memory.load().labels)
