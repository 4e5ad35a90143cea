"""Long work says what it is doing, on standard error: in one changing line on a terminal, and line by line in a log."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TextIO, TypeVar

Item = TypeVar("Item")

#: Seconds of silence, and then the seconds between updates.
ON_A_TERMINAL = 1.0, 0.2
IN_A_LOG = 3.0, 10.0


@dataclass(eq=False)
class _Stage:
    description: str
    share: float = 0.0

    def advance(self, share: float) -> None:
        self.share += share

    def __str__(self) -> str:
        return f"{self.description} {min(self.share, 1):.0%}" if self.share else self.description


# The stages under way, outermost first. Each thread of the user's has its own.
_STAGES: ContextVar[list[_Stage] | None] = ContextVar("stages", default=None)


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A stage of the work, as a block or a decorator. It yields a function to tell of each further share done."""
    stage = _Stage(description)
    if (stages := _STAGES.get()) is None:
        with _shown([stage]):
            yield stage.advance
        return
    stages.append(stage)
    try:
        yield stage.advance
    finally:
        stages.remove(stage)


def in_steps(description: str, items: Collection[Item]) -> Iterator[Item]:
    """The items, as equal shares of a stage within another."""
    if _STAGES.get() is None:
        # An abandoned loop is closed late, and must not leave a display running.
        yield from items
        return
    with progress(description) as advance:
        for item in items:
            yield item
            advance(1 / len(items))


@contextmanager
def _shown(stages: list[_Stage]) -> Iterator[None]:
    """A thread does the telling, since a stage such as reading a file has no steps at which to do it."""
    finished, token = threading.Event(), _STAGES.set(stages)
    teller = threading.Thread(target=_tell, args=(stages, finished, sys.stderr), daemon=True)
    teller.start()
    try:
        yield
    finally:
        finished.set()
        teller.join()
        _STAGES.reset(token)


def _tell(stages: list[_Stage], finished: threading.Event, stream: TextIO) -> None:
    # A stream that is missing or closed is no reason to stop the work.
    with suppress(AttributeError, OSError, ValueError):
        is_terminal, start, shown = stream.isatty(), time.monotonic(), ""
        pause, between = ON_A_TERMINAL if is_terminal else IN_A_LOG
        while not finished.wait(pause):
            # The outermost stage is the whole call, which says least.
            doing = ", ".join(map(str, stages[1:] or stages))
            line = f"{doing[0].upper()}{doing[1:]} ({time.monotonic() - start:.0f} s)"
            if is_terminal:
                shown = line.ljust(len(shown))[: shutil.get_terminal_size().columns - 1]
            stream.write(f"\r{shown}" if is_terminal else f"{line}\n")
            stream.flush()
            pause = between
        if shown:
            stream.write(f"\r{' ' * len(shown)}\r")
            stream.flush()
