"""The loops over rows of bits, for every port. The tests hold `bits_thumb` equal to them.

Viper keeps a function's first two parameters in registers and all else on the stack. So the
hottest loops take their scratch variables as parameters, and work in short steps on them. They add
0 to one that indexes a ptr16 or a ptr32, as MicroPython 1.26 and 1.27 would otherwise change it.

A 64-bit port loads 32-bit words unsigned, so ((x + _HALF) & _MASK) - _HALF restores a sign.
"""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr16, ptr32

_KNOWN = const(2)  # the words of the sheet
_INK = const(3)
_DISTANCE = const(4)
_MISSING = const(5)
_CONTACTS = const(6)
_OUTLINE = const(12)
_SOFT = const(25)

_NO_KEY = const(0x1FFFF000)  # more than any pattern costs
_FAR = const(0xFFFF)
_ONES = bytes(bin(byte).count("1") for byte in range(256))


@micropython.viper
def unpack(layout: object, packed: object):
    """Take packed bits into the masks, the levels and their copy. Count them on the sheet."""
    bits_, levels_, copy_, nibbles_, soft_, units, unknown_, sheet_ = layout
    bits, levels, copy = ptr8(bits_), ptr32(levels_), ptr32(copy_)
    nibbles, source, sheet = ptr32(nibbles_), ptr8(packed), ptr32(sheet_)
    soft, unknown = ptr8(soft_), ptr8(unknown_)
    last = int(units) - 1
    at = (last >> 3) + 1
    keep = 0xFF80 >> (last & 7)  # the spare bits of the last byte are ignored
    ink = 0
    while at:
        at -= 1
        byte = source[at] & keep
        keep = 0xFF
        bits[at] = byte
        soft[at] = unknown[at] = 0
        high = byte >> 3 & 30
        low = byte << 1 & 30
        ink += nibbles[high + 1] + nibbles[low + 1]
        word = at << 1
        copy[word] = levels[word] = nibbles[high]
        word += 1
        copy[word] = levels[word] = nibbles[low]
    sheet[_KNOWN], sheet[_INK], sheet[_SOFT] = last + 1, ink, 0


@micropython.viper
def pack(layout: object, source_: object, offset: int, full: int):
    """As `unpack`, from signed levels that are each stored plus `offset`.

    From `full` on, a level counts as +-100.
    """
    bits_, levels_, copy_, _, soft_, units_, unknown_, sheet_ = layout
    bits, unknown, soft = ptr8(bits_), ptr8(unknown_), ptr8(soft_)
    levels, copy, source = ptr8(levels_), ptr8(copy_), ptr8(source_)
    sheet, units = ptr32(sheet_), int(units_)
    on = grey = blank = ink = greys = blanks = 0
    for unit in range(units):
        level, bit = (source[unit] - offset + 128 & 255) - 128, 128 >> (unit & 7)
        if level > 0:
            on |= bit
            ink += 1
        elif not level:
            blank |= bit
            blanks += 1
        if level >= full:
            level = 100
        elif level <= 0 - full:
            level = -100
        else:
            grey |= bit
            greys += 1
        levels[unit] = copy[unit] = level + 100
        if bit == 1 or unit == units - 1:
            bits[unit >> 3], soft[unit >> 3], unknown[unit >> 3] = on, grey, blank
            on = grey = blank = 0
    sheet[_KNOWN], sheet[_INK], sheet[_SOFT] = units - blanks, ink, greys


@micropython.viper
def rank(bound: object, price: int, weight: int, furthest: int) -> int:
    """Offer each pattern within `furthest` at its cost. Return 1 if one is now the best, else 0.

    A key is a cost << 12 | a row. `found` has the least key, then the least with another label.
    The cue as it stands is the one view with no price, and it starts the ranking afresh.

    `distances` gets each row's known bits that differ. A row that can change no verdict, as it
    costs more than the rival or four times the best, is given up `slack` bits later, as _FAR.
    """
    return int(_rank(0, 0, bound, price, weight, furthest))


@micropython.viper
def _rank(x: int, word: int, bound: object, price: int, weight: int, furthest: int) -> int:
    _, _, _, _, found_, owners_, distances_, count, stride, rows_, bits_, unknown_, slack = bound
    found, owners, distances = ptr32(found_), ptr16(owners_), ptr16(distances_)
    rows, bits, unknown = ptr32(rows_), ptr32(bits_), ptr32(unknown_)
    pairs = 0x5555  # literals stop at 30 bits
    pairs |= pairs << 16
    if not price:
        found[0] = found[1] = _NO_KEY
    first, row, words = found[0], int(count), int(stride) >> 2
    while row:
        row -= 1
        best, rival = found[0], found[1]
        limit = 4 * (best >> 12) if 4 * (best >> 12) < rival >> 12 else rival >> 12
        limit = (limit - price >> 2) + int(slack)
        if limit > furthest:
            limit = furthest
        start, distance, word = row * words, 0, words
        while word and distance <= limit:
            word -= 1
            x = rows[word + start]
            x ^= bits[word + 0]
            x ^= x & unknown[word + 0]
            x -= x >> 1 & pairs
            x = (x >> 2 & 0x33333333) + (x & 0x33333333)
            distance += ((x >> 4) + x & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF
        distances[row] = distance if distance <= limit else _FAR
        key = (distance * weight + price << 12) + row
        if distance <= limit and key < rival:
            if key < best:
                found[0] = key
            if owners[row] != owners[best & 0xFFF]:
                found[1] = best if key < best else key
    return int(found[0] < first)


@micropython.viper
def compare(bound: object, row: int):
    """Put on the sheet how the known units differ from one pattern, and that pattern's outline.

    Each pair of neighbours counts 4 contacts if both differ. If the outline runs between them, it
    counts 1 edge, and 1 contact for each of the two that differs.
    """
    (_, _, _, _, bits_, unknown_, patterns_, stride_, _, sheet_,
     depth, has_left, across, has_above) = bound  # fmt: skip
    bits, unknown, patterns = ptr8(bits_), ptr8(unknown_), ptr8(patterns_)
    sheet, ones, stride = ptr32(sheet_), ptr8(_ONES), int(stride_)
    start = row * stride
    distance = missing = contacts = edges = 0
    for at in range(stride):
        differs = (bits[at] ^ patterns[start + at]) & (unknown[at] ^ 255)
        distance += ones[differs]
        missing += ones[differs & patterns[start + at]]
    for side in range(2):
        step, paired = int(across if side else depth), ptr8(has_above if side else has_left)
        theirs = others = 0  # the last two bytes of the pattern and of the differences, a step back
        for at in range(step >> 3, stride):
            back = at - (step >> 3)
            theirs = theirs << 8 & 0xFF00 | patterns[start + back]
            others = others << 8 & 0xFF00 | (bits[back] ^ theirs) & (unknown[back] ^ 255)
            differs = (bits[at] ^ patterns[start + at]) & (unknown[at] ^ 255)
            beside = others >> (step & 7) & paired[at]
            outline = (theirs >> (step & 7) ^ patterns[start + at]) & paired[at]
            edges += ones[outline]
            contacts += 4 * ones[differs & beside] + ones[outline & differs]
            contacts += ones[outline & beside]
    sheet[_DISTANCE], sheet[_MISSING] = distance, missing
    sheet[_CONTACTS], sheet[_OUTLINE] = contacts, edges


@micropython.viper
def move(bound: object, down: int, right: int) -> int:
    """Fill a mask from another, taking each pixel from so far down and right. Count its bits.

    This shifts the whole string of bits, then clears what came round the end of each row.
    """
    source_, target_, units_, across_, depth = bound
    source, target, ones = ptr8(source_), ptr8(target_), ptr8(_ONES)
    units, across = int(units_), int(across_)
    right *= int(depth)
    size, offset = units + 7 >> 3, down * across + right
    word = 0
    for at in range(-1, size):
        byte = at + 1 + (offset >> 3)
        word = word << 8 & 0xFF00 | (source[byte] if byte >= 0 and byte < size else 0)
        if at >= 0:
            target[at] = word >> 8 - (offset & 7) & 0xFF
    target[size - 1] &= 0xFF80 >> (units - 1 & 7)
    for x in range(across):
        if x + right < 0 or x + right >= across:
            unit = x
            while unit < units:
                target[unit >> 3] &= 0xFF7F >> (unit & 7)
                unit += across
    count = 0
    for at in range(size):
        count += ones[target[at]]
    return count
