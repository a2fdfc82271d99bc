"""What is not installed on this machine: programs from conda-forge and npm, and Debian systems.
Each set is installed once per user."""

import fcntl
import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from sandbox.home import SandboxError, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "slipway" / "tools"


class Unavailable(Exception):
    """Whatever needs the tool is left out, saying so. In CI that is a failure."""


def in_ci() -> bool:
    return os.environ.get("CI") == "true"


def conda(*specs: str) -> Path:
    """The prefix that holds these packages, such as "mysql=5.7". Programs are in its bin/."""
    options = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    return _install("micromamba", specs, lambda prefix: [*options, "--prefix", prefix, *specs])


def npm(*specs: str) -> Path:
    """The folder whose node_modules/ holds these packages, such as "axe-core@4"."""
    options = ["install", "--no-audit", "--no-fund", "--ignore-scripts"]
    return _install("npm", specs, lambda prefix: [*options, "--prefix", prefix, *specs])


def debian(release: str, *packages: str) -> Path:
    """The root folder of a bare Debian with these packages. Copy it before changing it."""
    if os.geteuid() != 0:
        raise Unavailable(f"a Debian {release} to chroot into needs root")
    extra = [f"--include={','.join(packages)}"] if packages else []
    options = ["--variant=minbase", *extra, release]
    return _install("debootstrap", [release, *packages], lambda prefix: [*options, prefix])


def npm_archive(spec: str) -> Path:
    """One package's .tgz, for a file in it. It is not run, and its dependencies are left out."""

    def options(prefix: str) -> list[str]:
        Path(prefix).mkdir()
        return ["pack", "--silent", "--ignore-scripts", "--pack-destination", prefix, spec]

    return next(_install("npm", [spec], options).glob("*.tgz"))


def _install(installer: str, specs: Sequence[str], options: Callable[[str], list[str]]) -> Path:
    name = re.sub(r"[^\w.]+", "-", " ".join([installer, *specs]))
    prefix = CACHE / name
    finished = prefix / ".installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if finished.exists():
            return prefix
        if not shutil.which(installer):
            raise Unavailable(f"{' '.join(specs)} needs {installer}, which is not installed")
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            run([installer, *options(str(prefix))])
        except SandboxError as error:
            raise Unavailable(f"{' '.join(specs)} could not be installed: {error}") from None
        finished.touch()
    return prefix
