"""Time and memory at two sizes, and how soon Ctrl-C ends a command: growth.py DATA TREEWRIGHT"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from program import Program

# A name in capitals is a file with a tenth of the sentences, and then with all.
COMMANDS = """\
train TREES -o grammar.tw
parse TOKENS -m grammar.tw
score TREES TREES
info CONLLU
convert TREES --to conllu
convert CONLLU --to brackets -m grammar.tw
heads TREES CONLLU
draw TREES --svg
likelihood TREES -m grammar.tw
extract TREES --terminals tags -o tags.pcfg
specialise TREES -m tags.pcfg
sample -m tags.pcfg -n NUMBER
reestimate SAMPLES -m toy.pcfg
judge SAMPLES -m toy.pcfg
induce SAMPLES --runs 1
bound TREES --max-length 15
deps train CONLLU -o deps.tw --epochs 1
deps parse CONLLU -m deps.tw
deps adapt CONLLU few.conllu -o adapted.tw --epochs 1 --hidden 16
deps project CONLLU CONLLU -o projected.tw --epochs 1 --hidden 16
chunk combine COLUMNS COLUMNS COLUMNS
chunk train COLUMNS -o memory.tw --method memory
chunk train COLUMNS -o allis.tw --method allis
chunk train COLUMNS -o chunker.tw
chunk tag COLUMNS -m chunker.tw
classes TOKENS
phonotactics train TOKENS -o words.tw --method ngram"""


def start(run: Program, command: str, size: str) -> subprocess.Popen[bytes]:
    command = command.replace("NUMBER", "1000000" if size == "all" else "100000")
    arguments = [f"{word}.{size}" if word.isupper() else word for word in command.split()]
    quiet = subprocess.DEVNULL
    return subprocess.Popen([run.path, *arguments, "--threads", "1"], cwd=run.folder, stdout=quiet, stderr=quiet)


def measure(run: Program, command: str, size: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    _, status, used = os.wait4(start(run, command, size).pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1000


def cancel(run: Program, command: str, after: float) -> float:
    process = start(run, command, "all")
    time.sleep(after)
    process.send_signal(signal.SIGINT)
    started = time.perf_counter()
    process.wait()
    return time.perf_counter() - started


def main(data: Path, run: Program) -> None:
    for name, form in [("TREES", "brackets"), ("TOKENS", "tokens"), ("CONLLU", "conllu"), ("COLUMNS", "chunks")]:
        # Through files, so that this process stays smaller than those that it measures.
        with (data / "craft/train.mrg").open("rb") as trees, (run.folder / "tenth").open("wb") as tenth:
            tenth.writelines(line for number, line in enumerate(trees) if number % 10 == 0)
        for size, source in [("tenth", run.folder / "tenth"), ("all", data / "craft/train.mrg")]:
            with (run.folder / f"{name}.{size}").open("wb") as out:
                subprocess.run([run.path, "convert", source, "--to", form], stdout=out, check=True)
    toy = run.write("toy.pcfg", (data / "grammars/num-agr.pcfg").read_text())
    for size, number in [("tenth", 10_000), ("all", 100_000)]:
        run.write(f"SAMPLES.{size}", run("sample", "-m", toy, "-n", number))
    run.write("few.conllu", "\n\n".join((run.folder / "CONLLU.tenth").read_text().split("\n\n")[:50]))
    for command in COMMANDS.splitlines():
        (few, small), (seconds, large) = (measure(run, command, size) for size in ("tenth", "all"))
        ends = f"{cancel(run, command, min(seconds / 2, 3)):.2f}" if seconds > 1 else ""
        print(f"| `{command}` | {few:.2f} | {seconds:.2f} | {small:.0f} | {large:.0f} | {ends} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Program(str(Path(sys.argv[2]).resolve()), Path(folder)))
