"""What the benchmarks share: a stopwatch, the finished run that they read, and the machine."""

import time
from collections.abc import Callable
from pathlib import Path

from threadlab.registry.parameters import load_settings
from threadlab.running.record import hardware

RUN = Path("results/cpu")
SETTINGS = load_settings()


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the wall-clock time in seconds."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def say_machine() -> None:
    print("{processor}, {cores} cores, bf16: {bf16}".format(**hardware()))


def say(name: str, ours: float, theirs: float, agreement: str) -> None:
    print(f"{name}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.1f} times; {agreement}")
