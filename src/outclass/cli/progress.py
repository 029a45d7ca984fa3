"""A progress bar on a terminal, and a line now and then anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LINE_SECONDS = 10


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


class Lines:
    """In a log, this prints the share that is done, less often as time goes on."""

    def __init__(self, clock: Callable[[], float] = time.monotonic):
        self.clock = clock
        self.started = self.printed = clock()
        self.first: tuple[float, float] | None = None  # This is the first time and share above 0.
        self.share = 0.0

    def __call__(self, what: str, share: float) -> None:
        now = self.clock()
        if share < self.share:  # A new stage has begun, which has its own pace.
            self.first = None
        self.share = share
        # Downloads, imports and a cluster's queue come first, and say nothing of the pace.
        if share and not self.first:
            self.first = now, share
        if now - self.printed < min(_LINE_SECONDS + (now - self.started) / 20, 120):
            return
        self.printed, line = now, f"{what}: {share:.0%}" if share < 1 else what
        if self.first and self.first[1] < share < 1:
            since, before = self.first
            line += f", about {duration((now - since) * (1 - share) / (share - before))} left"
        print(line, file=sys.stderr, flush=True)


@contextmanager
def progress_display() -> Iterator[Callable[[str, float], None]]:
    """Yield a function that takes what is being done, and the share of it that is."""
    if not sys.stderr.isatty():
        yield Lines()
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task("Starting", total=1)
        yield lambda what, share: progress.update(bar, description=what, completed=share)
