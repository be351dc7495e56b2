"""Reads the wired input, decides when to recall, and tells its listeners what happened.

A listener is called with a kind of news and its detail: "result" (a Result), "fault" or "notice"
(a text), "picture" (the cue, result and cursor to display), or "frame", "idle" or "recovered".
"""

import json
from time import sleep_ms, ticks_add, ticks_diff, ticks_ms, ticks_us

from micropython import const

from . import heap, parts
from .network import cues
from .parts import Event
from .parts.inputs import ABSENT, CLEAR, DRIFTED, LEARN, MOVED, POINTED, RECALL, WINDOW, Input
from .parts.power import Power

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .memory import Memory
    from .parts import Result, Settings, Ticks
    from .parts.displays import Display
    from .parts.inputs.keys import Switches
    from .parts.outputs.group import Outputs

    Listener = Callable[[str, Any], None]

_KEYS_MS = const(5)  # between scans of the keys
_RETRY_MS = const(500)  # between tries of a part that has failed
_LONGEST_MS = const(1 << 28)  # ticks_add raises on much longer times
_BUTTON_BOUNCE_MS = const(15)
_IDLE = ("idle", None)


class EventQueue:
    """The listener that keeps events until `Station.events` or `Station.poll` hands them out."""

    def __init__(self) -> None:
        self.events: list[Event] = []

    def hear(self, kind: str, detail: "Any") -> None:
        if kind == "result":
            self.events.append(Event(kind, detail.label, detail, None))
        elif kind in ("idle", "fault"):
            self.events.append(Event(kind, None, None, detail))


class Station:
    """News goes to `listener`, or with none to `events` and `poll`. Bad wiring is a ValueError.

    `function` is called as a `function` output would be.
    """

    def __init__(
        self, memory: "Memory", path: str = "wiring.json", listener: "Listener | None" = None,
        function: "Callable[[Event], object] | None" = None,
    ) -> None:  # fmt: skip
        self.memory, self._model = memory, memory.model
        self.fault: str | None = None
        self.us = 0  # how long the last recall took
        self._cue: cues.Cue | None = None
        self._busy = False  # whether the last step made a cue or a result
        self._any_on = False  # whether any pixel of the cue is on
        self._due: Ticks | None = None  # when the input will have come to rest
        self._told: tuple | None = None  # the outcome and label last reported
        self._frame_at = ticks_ms()
        queue = EventQueue()
        self._events, self.listeners = queue.events, [listener or queue.hear]
        self._acting: Outputs | None = None
        self._outputs: list[
            Outputs | Display
        ] = []  # listeners that must also be stepped and closed
        # What the learn key does. The serial shell replaces it with its own learn command.
        self.learn: Callable[[str], object] = lambda label: memory.learn(label, self.cue())
        try:
            with open(path) as file:
                self._connect(json.load(file), function)
        except Exception as error:  # only the host checks the file, and it may have been damaged
            raise ValueError(_message(error))
        memory.tidy()

    def _connect(self, wiring: "dict[str, Settings]", function: "Any") -> None:
        if (
            function or "output" in wiring
        ):  # first, so that they are inactive even if the rest fails
            from .parts.outputs import group

            self._acting = group.Outputs(self, wiring, function)
            self._outputs.append(self._acting)
        self._when, self._rest_ms = wiring["recall"]["when"], int(wiring["recall"]["rest_ms"])
        self._interval_ms = max(0, min(int(wiring["board"]["interval_ms"]), _LONGEST_MS))
        self.input: Input = parts.connect("inputs", wiring["input"], self._model)
        self._buttons: Switches | None = None
        if named := wiring["buttons"]:
            from .parts.inputs import buttons

            self._buttons = buttons.ButtonSwitches(list(named.values()), _BUTTON_BOUNCE_MS)
            self._actions = [{"recall": RECALL, "clear": CLEAR, "learn": LEARN}[n] for n in named]
        self.displays = "display" in wiring
        if self.displays:
            self._outputs.append(parts.connect("displays", wiring["display"], self._model))
        self.listeners += [output.hear for output in self._outputs]
        self._power = Power(wiring)

    def events(self) -> "Iterator[Event]":
        """Each new result, each return to idle and each failure of the input, for ever."""
        try:
            while True:
                wait = self.step()
                if self._events:
                    yield self._events.pop(0)
                else:
                    sleep_ms(wait)
        finally:
            self.close()

    def poll(self) -> "Event | None":
        """The next event, or None, without waiting. Call it every few milliseconds."""
        self.step()
        return self._events.pop(0) if self._events else None

    def cue(self) -> "cues.Cue":
        """The current frame, or ValueError."""
        if self._cue is None:
            raise ValueError(self.fault or "the input has no frame yet: try again")
        return self._cue

    def show(self, cue: "cues.Cue", result: "Result") -> None:
        """Put a typed recall on the display, until the input next changes."""
        self.tell("picture", (cue, None, -1))
        self.tell("picture", (cue, result, -1))

    def clear(self) -> None:
        """Erase a toggled drawing."""
        if self.input.drawn:
            self.input.clear()
            self._make_cue(ticks_ms(), True)

    def close(self) -> None:
        """Turn off the outputs, the display and the LED, and stop driving the input's pins."""
        for output in self._outputs:
            output.close()
        self.input.close()
        self._power.light(False)

    def tell(self, kind: str, detail: "Any" = None) -> None:
        for listener in self.listeners:
            listener(kind, detail)

    def step(self) -> int:
        """Do whatever is due. Return the milliseconds that may pass before the next step."""
        if self._busy:  # an idle input makes no garbage, so that the collector never stops it
            self._busy = False
            heap.use_up_holes()
        return self._step()

    def _step(self) -> int:
        now, buttons, asked = ticks_ms(), self._buttons, 0
        try:
            if buttons:
                for key in buttons.poll(now):
                    asked |= self._actions[key] * buttons.down[key]
            if asked or ticks_diff(now, self._frame_at) >= 0:
                self._frame(now, asked)
        except Exception as error:  # whatever a part does, serial must go on working
            if self._acting:  # before anything that needs heap
                self._acting.reset()
            self._fail(now, _message(error))
        wait = self._step_outputs(now) if self._outputs else _LONGEST_MS
        if buttons and (buttons.unsure or not self._power.battery):
            wait = min(wait, _KEYS_MS)
        wait = max(0, min(wait, ticks_diff(self._frame_at, ticks_ms())))
        return self._power.doze(wait) if self._power.battery else wait

    def _frame(self, now: "Ticks", found: int) -> None:
        source = self.input
        found |= source.read(now)
        if found & ABSENT:
            self._frame_at = ticks_add(now, min(self._interval_ms, _RETRY_MS))
            return
        if self.fault:
            self.fault = None
            self._power.light(True)
            self.tell("recovered")
        if found & CLEAR:
            self.clear()
        elif found & (DRIFTED | MOVED) or self._cue is None:
            self._make_cue(now, found != DRIFTED)
        elif found & POINTED:
            if self._due is not None:  # moving the cursor delays a recall, but does not cause one
                self._due = ticks_add(now, self._rest_ms)
            self.tell("picture", (self._cue, None, source.cursor))
            self.tell("frame")
        if found & LEARN:
            self._learn_numbered()
        if self.memory.model is not self._model:  # learning may have changed the answer
            self._model = self.memory.model
            if not source.drawn:
                self._due = now
            if self._acting:
                self._acting.relearn()
        if found & WINDOW and self._when != "button":
            found |= RECALL
        rested = self._due is not None and ticks_diff(now, self._due) >= 0 and not source.busy
        if rested or found & RECALL or self._when == "frame":
            self._recall(found & RECALL != 0)
        gap = self._interval_ms
        if source.busy or self._due is not None:
            gap = min(gap, _KEYS_MS if source.busy else self._rest_ms)
        self._frame_at = ticks_add(now, gap)

    def _make_cue(self, now: "Ticks", moved: bool) -> None:
        """Turn the input's levels into a cue, in the form that the model was trained on."""
        source: Any = self.input
        model, self._busy = self._model, True
        cut = model.levels > 1 or model.span[0] < model.span[1]
        if source.grey:
            self._cue, self._any_on = source.cue(model.levels, cut)
        else:
            on = source.levels
            self._cue = cues.from_pixels(on, model.levels) if cut else cues.to_bits(on, model.units)
            self._any_on = max(on) > 0
        if moved or self._due is None:
            self._due = ticks_add(now, self._rest_ms)
        if source.drawn and self._told is not _IDLE:
            self._told = None  # report a new drawing even if its answer is the same
        if moved and self._when != "frame":
            self.tell("picture", (self._cue, None, source.cursor))
        self.tell("frame")

    def _recall(self, asked: bool) -> None:
        changed, self._due = self._due is not None, None
        cue, result, self._busy = self.cue(), None, True
        # A sensor's empty scene may have a label, so it is recalled. An empty keypad is not.
        if asked or (self._when != "button" and (self._any_on or self.input.grey)):
            start = ticks_us()
            result = self.memory.recall(cue)
            self.us = ticks_diff(ticks_us(), start)
            if not (asked or self._any_on or result.label):
                result = None
        elif self._any_on:
            return
        news = (result.outcome, result.label) if result else _IDLE
        fresh, acting = asked or news != self._told, self._acting
        if acting:
            fresh = acting.consider(result, asked, fresh, self._any_on)
        if fresh:
            self._told = news
            self.tell("picture", (cue, result, self.input.cursor))
            self.tell("result" if result else "idle", result)
        elif changed:
            self.tell("picture", (cue, result, self.input.cursor))
        if acting and acting.spent:  # the drawing was cleared, but its answer stays on the display
            self._make_cue(ticks_ms(), False)

    def _learn_numbered(self) -> None:
        number = 1
        while str(number) in self.memory.labels:
            number += 1
        try:
            if not (self._any_on or self.input.grey):
                raise ValueError("nothing is drawn")
            self.learn(str(number))
        except ValueError as error:
            self.tell("notice", "not learnt: %s" % error)

    def _fail(self, now: "Ticks", problem: str) -> None:
        self._frame_at = ticks_add(now, max(self._interval_ms, _RETRY_MS))
        self._cue = self._due = self._told = None
        if not self.fault:
            self.fault = problem
            self._power.light(False)
            self.tell("fault", problem)

    def _step_outputs(self, now: "Ticks") -> int:
        """An output that fails is reported once, and stops nothing else."""
        soonest = _LONGEST_MS
        for output in self._outputs:
            try:
                if not (wait := output.step(now)):  # it is sending a picture, so it works again
                    output.failed = False
            except Exception as error:
                if not output.failed:
                    self.tell("notice", _message(error))
                output.failed, wait = True, _RETRY_MS
            soonest = min(soonest, wait)
        return soonest


def _message(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else repr(error)
