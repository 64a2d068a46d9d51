"""Runs the command line for a benchmark."""

import json
import subprocess
import time
from pathlib import Path


class Program:
    """Calling it runs one command on one thread, and gives its output."""

    def __init__(self, path: str, folder: Path) -> None:
        self.path, self.folder, self.seconds = path, folder, 0.0

    def __call__(self, *arguments: object) -> str:
        started = time.perf_counter()
        done = subprocess.run([self.path, *map(str, arguments), "--threads", "1"], capture_output=True, check=False)
        self.seconds = time.perf_counter() - started
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        return done.stdout.decode()

    def write(self, name: str, text: str) -> Path:
        """A file in its scratch folder."""
        (self.folder / name).write_text(text)
        return self.folder / name

    def f1(self, gold: Path, test: Path, *flags: str) -> float:
        return float(json.loads(self("score", gold, test, "--json", *flags))["f1"])
