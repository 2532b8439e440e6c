"""Runs programs and times them."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int = 0
    ok: bool = True


def run(command: Command) -> Cost:
    """The wall time and peak memory of one whole process, whose output is dropped."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(seconds, usage.ru_maxrss * 1024, process.returncode == 0)


def run_chain(commands: Sequence[Command]) -> Cost:
    """One after another, until one fails."""
    seconds = 0.0
    for command in commands:
        cost = run(command)
        seconds += cost.seconds
        if not cost.ok:
            return Cost(seconds, ok=False)
    return Cost(seconds)


def run_chains(chains: Sequence[Sequence[Command]], cores: int) -> tuple[float, list[Cost]]:
    """The wall time of all chains with `cores` running at once, and the cost of each."""
    start = time.perf_counter()
    with ThreadPoolExecutor(cores) as pool:
        costs = list(pool.map(run_chain, chains))
    return time.perf_counter() - start, costs


def best_of(repeats: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """Each contender's quickest run. They take turns, so that a busy moment meets all alike."""
    rounds = [[contender() for contender in contenders] for _ in range(repeats)]
    if not all(cost.ok for costs in rounds for cost in costs):
        raise RuntimeError("a program failed that had worked before")
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"
