"""Parses a treebank's words through each binding on one thread, and prints the speed beside the command line's."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import treewright


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, setup="gc.enable()", number=1, repeat=5))


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


treebank, release, class_path = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    words, one = Path(folder, "words"), Path(folder, "one")
    treewright.Treebank.load(treebank).save(words, to="tokens")
    one.write_text("a\n")
    lines, parser = words.read_text(encoding="utf-8").splitlines(), treewright.Parser()

    command = Path(release, "treewright"), "parse", "--threads=1"
    own = seconds(lambda: output(*command, words)) - seconds(lambda: output(*command, one))
    java = "java", f"-Djna.library.path={release}", "-cp", class_path, Path(__file__).with_name("Speed.java")
    times = {
        "C++": map(float, output(Path(release, "speed"), words).split()),
        "Python": (
            seconds(lambda: [str(parser.parse(line)) for line in lines]),
            seconds(lambda: [str(tree) for tree in parser.parse_batch(lines)]),
        ),
        "Java": map(float, output(*java, words).split()),
    }

print(f"The command line, start-up left out: {len(lines) / own:.0f} sentences/s\n")
print("| Binding | One by one | Batch |\n|---|---|---|")
for name, (single, batch) in times.items():
    print(f"| {name} | {own / single:.0%} | {own / batch:.0%} |")
