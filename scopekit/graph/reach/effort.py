"""Count the work of a search, so that it can stop in time.

Invariant: a step counts whether its result was kept or is worked out now, so an answer never depends on what was asked
before. Whoever stops for want of steps says that there may be more.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

# A step is one element or component that is looked at. These cost about as much as so many steps.
FILE_STEPS = 4
VIEW_STEPS = 20
INSTANCE_STEPS = 4


class Effort:
    def __init__(self) -> None:
        self.steps = 0
        self._ceiling = inf

    @property
    def is_spent(self) -> bool:
        return self.steps >= self._ceiling

    @contextmanager
    def within(self, steps: float) -> Iterator[None]:
        """Allow so many more, or fewer if an allowance around this one has fewer left."""
        outer, self._ceiling = self._ceiling, min(self._ceiling, self.steps + steps)
        try:
            yield
        finally:
            self._ceiling = outer
