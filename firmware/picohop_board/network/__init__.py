"""The Hopfield network on the board. The host's `hopfield.py` says the same in one plain page.

`recall` takes a cue to a result. `judge` finds what explains the cue, `settle` makes the sweeps,
and an engine sums the fields: from a `matrix`, from `hebb`'s patterns alone, or by the `dense`
vote.

On the chip, looking up an attribute or passing a number costs as much as summing twenty weights.
So each step is a plain function of a tuple of its parts, and the steps leave their numbers for each
other on one array, the sheet. It starts with the facts of `common/verdict.py`. Then come:

20 BEST, 21 RIVAL   The least key, and the least with another label. A key is a cost << 12 | a row.
22 NEAREST          The best key for the cue as it was given.
23 WHY              What `verdict.judge` said.
24 APART            The distance to report with a label.
25 SOFT             How many units are grey or unknown.
26 HOME             The pattern that the sweeps start from, and then the one that they ended on.
27 ENDING           0 if they ended on HOME itself, or else the verdict's reason why not.
28 FLIPS, 29 SWEEPS

An `Engine` offers:

load(parts) -> bool
    Start from the cue as it was last ranked. True means that recall is certain to go straight to
    HOME, in as many flips as word 3 of `status`, so that the sweeps can be skipped.
reload()
    Start again from the levels as they were last measured, which may have left the cue.
sweep(bound, visits, count, mode) -> int
    Update the first `count` units of `visits` in the state's levels.
    A tie turns a unit on if its level is at least `mode & 255`. With `mode >> 8` set, the
    sums ignore the changes, so that all units move at once. Returns 2 * flips + whether any
    level changed.
sharp_sweep
    None, or a quicker `sweep` for the whole fixed order, with no greys and with ties not going off.
field(unit) -> int
    The field, in hundredths, of the unit that was updated last.
status
    Word 1 is the pattern that the engine started from. Word 0 is 0 when the state is that pattern.
    Word 2 is its energy under the cue, unless the engine has a `home_energy()` to give that.
energy() -> int
    The energy of the state as loaded. This may change its levels, but not its masks.
slack
    How much further than the rival's the distances must be exact, for `load`.
"""
