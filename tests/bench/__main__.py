"""Measures Slipway through nginx, beside a PHP script on the same database server."""

import argparse
import os
import re
import secrets
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.inputs import Inputs
from bench.load import CONNECTIONS, Sample, Sides
from bench.rows import ROWS
from bench.stage import WORKERS, Stage
from sandbox.home import Home, Process, SandboxError, exit_on_signals
from tools import Unavailable

WARM_UP_SECONDS = 1


@dataclass
class Size:
    workspaces: int
    changes: int
    rounds: int
    seconds: int


FULL = Size(workspaces=100, changes=100_000, rounds=7, seconds=4)
QUICK = Size(workspaces=20, changes=2000, rounds=3, seconds=1)


def row_names(text: str) -> list[str]:
    names = {name.strip().lower() for name in text.split(",")}
    if unknown := names - ROWS.keys():
        raise argparse.ArgumentTypeError(f"no row {min(unknown)!r}; there are {', '.join(ROWS)}")
    return [name for name in ROWS if name in names]


def measure(sides: Sides, size: Size) -> dict[str, list[Sample]]:
    """The sides take turns, in alternating order, so that a busy moment hurts them alike."""
    samples: dict[str, list[Sample]] = {name: [] for name in sides}
    for side in sides.values():
        side(WARM_UP_SECONDS)
    for number in range(size.rounds):
        for name in reversed(sides) if number % 2 else sides:
            samples[name].append(sides[name](size.seconds))
    return samples


def spread(values: list[float], digits: int) -> str:
    return f"{median(values):,.{digits}f} ({min(values):,.{digits}f}-{max(values):,.{digits}f})"


def print_line(*cells: str) -> None:
    print("{:<10}{:<10}{:<26}{:<10}{}".format(*cells).rstrip(), flush=True)


def report(row: str, samples: dict[str, list[Sample]]) -> None:
    ours = next(iter(samples.values()))
    for name, side in samples.items():
        rates = [sample.per_second for sample in side]
        ratios = [a.per_second / b.per_second for a, b in zip(ours, side, strict=True)]
        print_line(
            row,
            name,
            spread(rates, 0 if min(rates) >= 10 else 2),
            f"{median(sample.p99_ms for sample in side):.1f}",
            "" if side is ours else spread(ratios, 2),
        )


def private_mib(pool: Process) -> list[float]:
    """Of each worker. Resident size would mostly count shared libraries."""
    rollups = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pool.children()]
    pattern = r"Private_(?:Clean|Dirty): +(\d+) kB"
    return [sum(map(int, re.findall(pattern, text))) / 1024 for text in rollups]


def bench(home: Home, arguments: argparse.Namespace) -> None:
    size = QUICK if arguments.quick else FULL
    print(f"Seed {arguments.seed}; {size.changes:,} changes in {size.workspaces} workspaces.")
    print(f"{len(os.sched_getaffinity(0))} cores, {WORKERS} workers, {CONNECTIONS} connections.")
    stage = Stage(home, arguments.programs, Inputs(arguments.seed))
    print(stage.database.version)
    print(f"Median (least-most) of {size.rounds} rounds of {size.seconds} s.\n", flush=True)
    stage.fill(size.workspaces, size.changes)
    print_line("Row", "Side", "Per second", "p99 ms", "Slipway's ratio to it")
    for row in arguments.rows:
        report(row, measure(ROWS[row](stage), size))
    print("\nPrivate MiB per idle worker:")
    for name, pool in (("Slipway", stage.slipway.pool), ("PHP", stage.baseline.pool)):
        print(f"{name:<10}{spread(private_mib(pool), 1)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev bench", description=__doc__)
    add = parser.add_argument
    add("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    add("--rows", type=row_names, default=list(ROWS), help=f"some of {','.join(ROWS)}")
    add("--quick", action="store_true", help="little data and short rounds, for a rough look")
    add("--seed", type=int, default=secrets.randbits(32), help="repeat an earlier run's inputs")
    arguments = parser.parse_args()
    exit_on_signals(status=1)
    try:
        # Beside the build, because /tmp may be in memory, where commits cost nothing.
        scratch = tempfile.TemporaryDirectory(prefix="bench-", dir=arguments.programs.parent)
        with scratch as folder, Home(Path(folder)) as home:
            bench(home, arguments)
    except (SandboxError, Unavailable) as error:
        sys.exit(f"dev bench: {error}")


if __name__ == "__main__":
    main()
