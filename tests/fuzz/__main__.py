"""Runs each libFuzzer target for a while, keeping what it has learned in the build folder."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from fuzz.seeds import SEEDS
from sandbox.database import Database
from sandbox.home import Home, exit_on_signals
from sandbox.slipway import Slipway

LIMITS = ["-max_len=4096", "-timeout=20", "-rss_limit_mb=2048", "-close_fd_mask=2"]
SHOWN_LINES = 40


def make_export(home: Home, database: Database, programs: Path) -> str:
    source = Slipway(home, database, programs, name="source")
    source.install()
    source.add_workspace("source")
    source.add_person("source", "owner@example.com", "correct horse", "owner")
    source.sql("DELETE FROM slipway_playbooks")
    lines = source.command("export").split("\n")
    # Tables with no rows would only use up the fuzzer's length.
    pairs = zip(lines, [*lines[1:], "["], strict=True)
    return "\n".join(line for line, after in pairs if '"table"' not in line or after[0] == "[")


def fuzz(build: Path, slipway: Slipway, seconds: int, seed: int, target: str) -> bool:
    corpus = build / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_text(text)
    environment = {**slipway.environment, "FUZZ_TARGET": target}
    if target != "import":
        environment["SLIPWAY_DATABASE_SOCKET"] = str(slipway.home.path / "no-database")
    command = [build / "tests/fuzz/fuzz", *LIMITS, f"-max_total_time={seconds}"]
    command += [f"-seed={seed}", f"-artifact_prefix={build}/{target}-", corpus]
    done = subprocess.run(
        list(map(str, command)), env=environment, capture_output=True, errors="replace", check=False
    )
    if runs := re.search(r"^Done (\d+) runs", done.stderr, re.MULTILINE):
        print(f"{target}: {int(runs[1]):,} inputs in {seconds} s", flush=True)
    if done.returncode != 0:
        print(f"{target} failed.", done.stdout, *done.stderr.split("\n")[-SHOWN_LINES:], sep="\n")
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev fuzz", description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=0, help="0 takes a fresh one")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("targets", nargs="*", help=f"some of: {' '.join(SEEDS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"there is no target {min(unknown)}")
    exit_on_signals(status=1)
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home:
        database = Database(home)
        database.start()
        slipway = Slipway(home, database, arguments.programs)
        slipway.install()
        slipway.add_workspace("resident")
        slipway.add_key("resident", "writer", "write")
        SEEDS["import"].append("0" + make_export(home, database, arguments.programs))
        run = partial(fuzz, arguments.build, slipway, arguments.seconds, arguments.seed)
        with ThreadPoolExecutor(arguments.jobs) as threads:
            sys.exit(not all(list(threads.map(run, arguments.targets or SEEDS))))


if __name__ == "__main__":
    main()
