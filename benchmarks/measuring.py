"""The time and memory of whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

NEWSTREE = Path(sys.executable).with_name("newstree")


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: Path
    summary: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:6,.0f} MB"


def measure(folder: Path, *command: object, database: str = "") -> Measured:
    """Run a command in `folder`, where no config.yaml is. Linux counts the caller's memory too, so keep that small."""
    environment = os.environ | {"NEWSTREE_DB": database, "NEWSTREE_CONFIG": ""}
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().strip()
    if process.returncode not in (0, 3):
        raise click.ClickException(f"{' '.join(map(str, command))} failed:\n{said[-2000:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measured(seconds, peak / 1e6, Path(output.name), said.rpartition("\n")[2])
