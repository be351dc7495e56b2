"""Whether a cue gets a label, in plain integers, so that host and board cannot disagree.

A network settles somewhere whatever it is shown. So a label is given only when something explains
how the cue differs from a stored pattern, and the network settles on that pattern's label.

The cue is tried in a few views (see `views`), and each pattern in each view has a cost. `judge`
looks at the differences that are left between the cheapest pattern and its view.
"""

try:
    import micropython
    from micropython import const
except ImportError:  # on the host, these three change nothing

    def const(value: int) -> int:  # type: ignore[misc]
        return value

    class micropython:  # type: ignore[no-redef]
        viper = const

    ptr32 = const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .viper_types import object, ptr32  # type: ignore[assignment]


# Why a recall ended as it did. Those before BLANK give a label, and say what explains the cue.
NOISE = const(0)
CHANGE = const(1)
VARIETY = const(2)
PART = const(3)
BLOT = const(4)
BLANK = const(5)
CYCLE = const(6)
LIMIT = const(7)
SPURIOUS = const(8)
INVERTED = const(9)
EMPTY = const(10)
CHANCE = const(11)
UNLIKE = const(12)
RADIUS = const(13)
RIVAL = const(14)

SURE = const(16)
"""`judge` adds this to its reason when the label is safe to act on."""
CLEAR = const(48)
"""It gives this, which is NOISE and SURE, when no other view of the cue is worth trying."""

NONE = const(0xFFFF)
"""In place of a radius or a shift that was not given. It is larger than any real one."""

UNMOVED = (0, 0)

OUTCOMES = ("recalled",) * BLANK + (
    "blank", "unsettled", "unsettled", "spurious", "spurious",
    "unknown", "unknown", "unknown", "unknown", "ambiguous",
)  # fmt: skip
_EXPLANATIONS = ("noise", "change", "variety", "part", "blot")

# {0} is the label settled on, {1} the nearest, and {2} the distance.
_NEAREST = " Nearest is {1}"
OPENINGS = (
    "Recalled {0}",
    "Recalled {0}, slightly changed",
    "Recalled {0}, varied like its examples",
    "Recalled {0}, from a part of it",
    "Recalled {0}, under a blot",
    "The cue is blank: its known pixels are all alike." + _NEAREST,
    "Unsettled: it swings between two states." + _NEAREST,
    "Unsettled: it was still changing at the sweep limit." + _NEAREST,
    "Spurious: it settled on something never stored." + _NEAREST,
    "Spurious: it settled on {0} inverted." + _NEAREST,
    "Unknown: nothing is stored yet.",
    "Unknown: the cue is no more like a pattern than chance would make it." + _NEAREST,
    "Unknown: the cue is too different from every pattern to be a damaged copy." + _NEAREST,
    "Unknown: the cue is outside the radius of every pattern." + _NEAREST,
    "Ambiguous: it settled on {0}, but {1} fits at least as well",
)
_CLOSINGS = (
    ", {2} pixel from the cue.",
    ", {2} pixels from the cue.",
    ", {2} pixel from the cue. That is only a best guess.",
    ", {2} pixels from the cue. That is only a best guess.",
)

# The facts that `judge` is given, in a list or an array. None of them is negative.
COST = const(0)  # of the cheapest pattern, in this view
RIVAL_COST = const(1)  # the least cost of a pattern with another label
KNOWN = const(2)  # how many units of the view are known
INK = const(3)  # how many are on
DISTANCE = const(4)  # how many differ from the pattern
MISSING = const(5)  # how many of those are ink that the cue lacks
CONTACTS = const(6)  # 4 for each two of them that touch, and 1 for each side on the outline
SPAN = const(7)  # if none is missing, the side of the smallest square around them, in pixels
COVARIANCE = const(8)  # of view and pattern, or 0 if it is negative
CUE_VARIANCE = const(9)
VARIANCE = const(10)
PIXELS = const(11)  # how many pixels those three were summed over
OUTLINE = const(12)  # the pattern's edges between on and off, for each unit, times 128
SPREAD = const(13)  # how far its label's own examples vary
LIMIT_GIVEN = const(14)  # the user's radius, or NONE
HIDDEN = const(15)  # how many more differences the view hides
MOVED = const(16)  # whether the view moves the cue
LOST = const(17)  # how much ink that pushes off the grid
NEIGHBOURS = const(18)  # the grid's pairs of pixels that touch, for each pixel, times 32
BAR = const(19)  # the `chance_bar`
FACTS = const(20)

_STRONG = const(1 << 22)  # a correlation of one half, as `_likeness` gives it
_FAIR = const(1_864_135)  # of one third. A learnt prototype is a caricature of its examples

# 1024 z^2, where z is the normal quantile of 1 - 0.01 / patterns, for 1, 2, 4 ... patterns.
_BARS = (5542, 6794, 8069, 9360, 10665, 11981, 13306, 14638, 15978, 17322, 18672, 20026, 21384)


def chance_bar(patterns: int) -> int:
    """1024 z^2 for any number of patterns. It is nearly a straight line in their logarithm."""
    octave = 0
    while patterns >> octave > 1:
        octave += 1
    # Each squaring of the mantissa shifts out one more binary digit of its logarithm.
    mantissa, fraction = (patterns << 14) >> octave, 0
    for _ in range(10):
        mantissa = mantissa * mantissa >> 14
        digit = mantissa >> 15
        mantissa >>= digit
        fraction = 2 * fraction + digit
    return _BARS[octave] + ((_BARS[octave + 1] - _BARS[octave]) * fraction >> 10)


@micropython.viper
def judge(facts_: object) -> int:
    """What explains the differences between a view of the cue and its cheapest pattern."""
    facts = ptr32(facts_)
    cost, rival, hidden = facts[COST], facts[RIVAL_COST], facts[HIDDEN]
    distance, missing, known = facts[DISTANCE], facts[MISSING], facts[KNOWN]
    if not facts[CUE_VARIANCE] and not hidden and (distance or not known):
        return BLANK
    added, apart = distance - missing, distance + facts[LOST]
    ink = facts[INK] - added + missing  # the pattern's
    strong = real = True
    varied = False
    if distance and distance + hidden > 1:
        likeness = int(_likeness(facts_))
        strong = likeness >= _STRONG or facts[VARIANCE] == 0  # an empty scene has no correlation
        real = likeness > 0 and likeness >= (facts[BAR] << 14) // (facts[PIXELS] - 1 or 1)
        varied = real and likeness >= _FAIR and apart <= facts[SPREAD] and hidden == 0

    if facts[LIMIT_GIVEN] != NONE:
        if apart > facts[LIMIT_GIVEN]:
            return RADIUS
        why = NOISE
    elif distance + hidden <= 1:
        why = NOISE
    elif 3 * (ink - missing) <= ink + hidden and not varied:
        return UNLIKE  # no more than a third of the pattern's ink is there
    elif hidden:
        if not real:
            return CHANCE
        why = PART
    elif real and _scattered(facts_):
        why = NOISE
    elif varied or (strong and apart <= facts[SPREAD]):
        why = VARIETY
    elif real and 4 * cost <= rival and 3 * distance <= ink and 3 * distance <= known - ink:
        why = CHANGE
    elif apart == missing and (facts[MOVED] or 2 * cost <= rival):
        why = PART
    elif not real:
        return CHANCE
    elif missing or facts[MOVED] or added > ink:
        return UNLIKE
    elif facts[SPAN] * facts[SPAN] <= 3 * added or 3 * cost <= rival:
        why = BLOT
    else:
        return UNLIKE

    if rival <= cost:
        return RIVAL
    # A few differences always look scattered, and are many for a small figure that has moved.
    if strong and why == NOISE and 3 * cost <= rival and (distance > 7 or 4 * distance <= ink):
        return CLEAR
    if strong and 13 * cost <= 10 * rival and why < PART:  # a part or a blot may hide anything
        return why + SURE
    return why


@micropython.viper
def _likeness(facts_: object) -> int:
    """The square of the correlation of cue and pattern, times 2^24. It is 0 if they are unlike."""
    facts = ptr32(facts_)
    covariance, ours, theirs = facts[COVARIANCE], facts[CUE_VARIANCE], facts[VARIANCE]
    while (ours | theirs) >> 18:  # so that the products below fit 30 bits
        covariance >>= 1
        ours >>= 1
        theirs >>= 1
    if not (covariance and ours and theirs):
        return 0
    return (covariance << 12) // ours * ((covariance << 12) // theirs)


@micropython.viper
def _scattered(facts_: object) -> bool:
    """Whether the differing pixels could have been flipped at random.

    Another figure differs in strokes, which touch each other and lie along the pattern's outline.
    """
    facts = ptr32(facts_)
    distance = facts[DISTANCE]
    share = (distance << 10) // facts[KNOWN]
    touching = share * (distance - 1) * facts[NEIGHBOURS] >> 11  # 16 times the pairs to expect
    expected = touching + (facts[OUTLINE] * distance >> 4)
    excess = 4 * facts[CONTACTS] - expected - (expected >> 5)
    variance = (touching + 2 * distance) * (1024 - share) >> 6
    bar = 8 if share < 170 else 12  # z^2. Figures that differ in over a sixth are far past either
    return excess <= 0 or (excess < 30_000 and excess * excess <= bar * variance)


def refusal(why: int, ending: int) -> int:
    """Why there is no label, given what `judge` said and any `ending` other than a stored pattern.

    If neither objects, the network must have settled on a label that does not explain the cue.
    """
    if why == BLANK:
        return why
    return ending or (why if why > BLANK else RIVAL)


def off_centre(down: int, right: int) -> tuple[int, int]:
    """The move to report for a cue that was centred. Within a pixel, it counts as in place."""
    return (down, right) if abs(down) > 1 or abs(right) > 1 else UNMOVED


def explanation(why: int, distance: int, moved: bool) -> str | None:
    """One word for what explains a cue that got a label, or else None."""
    if why >= BLANK:
        return None
    if why == NOISE and moved:
        return "move"
    if why == NOISE and not distance:
        return "exact"
    return _EXPLANATIONS[why]


def sentence(
    why: int, settled: str | None, nearest: str | None, distance: int | None, sure: bool,
    moved: tuple[int, int],
) -> str:  # fmt: skip
    """The verdict in words."""
    text = OPENINGS[why] + move_words(moved) + closing(why, distance, sure)
    return text.format(settled, nearest, distance)


def move_words(moved: tuple[int, int]) -> str:
    down, right = moved
    if not (down or right):
        return ""
    ways = ["%d %s" % (abs(down), "down" if down > 0 else "up")] if down else []
    if right:
        ways.append("%d %s" % (abs(right), "right" if right > 0 else "left"))
    return ", moved " + " and ".join(ways)


def closing(why: int, distance: int | None, sure: bool) -> str:
    if distance is None:
        return ""
    return _CLOSINGS[(distance != 1) + 2 * (why < BLANK and not sure)]
