"""Runs and times commands for the benchmarks, whose arguments are: DATA TREEWRIGHT [PART]..."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Program:
    """The command line in a scratch folder. A call runs a command and gives its output; `cost` is what that took."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder, self.cost = path, folder, Cost(0, 0, 0)

    def __call__(self, *arguments: object, threads: int = 1) -> str:
        return self.into("output", *arguments, threads=threads).read_bytes().decode()

    def into(self, name: str, *arguments: object, threads: int = 1) -> Path:
        """Leaves the output in a file. A child's peak memory starts at its parent's, so this one must stay small."""
        return self.other(name, self.path, *arguments, "--threads", threads)

    def other(self, name: str, *command: object) -> Path:
        """The same for any program."""
        with (self.folder / name).open("wb") as out, tempfile.TemporaryFile() as messages:
            started = time.perf_counter()
            child = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=out, stderr=messages)
            _, status, used = os.wait4(child.pid, 0)
            self.cost = Cost(used.ru_utime + used.ru_stime, time.perf_counter() - started, used.ru_maxrss * 1024 / 1e6)
            if status:
                messages.seek(0)
                raise RuntimeError(f"{command} failed: {messages.read().decode()}")
        return self.folder / name

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def score(self, *arguments: object) -> dict[str, float]:
        return dict(json.loads(self("score", *arguments, "--json")))

    def f1(self, gold: Path, test: Path, *flags: str) -> float:
        return self.score(gold, test, *flags)["f1"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def main(*parts: Callable[[Path, Program], None]) -> None:
    """Runs the parts that the arguments name, or else all."""
    data, program, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            if part.__name__ in names or not names:
                part(Path(data).resolve(), Program(Path(program).resolve(), Path(folder)))
