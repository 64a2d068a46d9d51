"""Time and memory at two sizes, and how soon Ctrl-C ends a command."""

import signal
import subprocess
import time
from pathlib import Path

from program import Cost, Program, heading, main, row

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


def arguments(command: str, size: str) -> list[str]:
    command = command.replace("NUMBER", "1000000" if size == "all" else "100000")
    return [f"{word}.{size}" if word.isupper() else word for word in command.split()]


def measure(run: Program, command: str, size: str) -> Cost:
    run.into("output", *arguments(command, size))
    return run.cost


def cancel(run: Program, command: str, after: float) -> float:
    whole, quiet = [run.path, *arguments(command, "all"), "--threads", "1"], subprocess.DEVNULL
    process = subprocess.Popen(whole, cwd=run.folder, stdout=quiet, stderr=quiet)
    time.sleep(after)
    process.send_signal(signal.SIGINT)
    started = time.perf_counter()
    process.wait()
    return time.perf_counter() - started


def growth(data: Path, run: Program) -> None:
    # A background job ignores Ctrl-C, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with (data / "craft/train.mrg").open("rb") as trees, (run.folder / "tenth").open("wb") as tenth:
        tenth.writelines(line for number, line in enumerate(trees) if number % 10 == 0)
    toy = run.write("toy.pcfg", (data / "grammars/num-agr.pcfg").read_text())
    for size, trees, samples in [("tenth", "tenth", 10_000), ("all", data / "craft/train.mrg", 100_000)]:
        run.into(f"SAMPLES.{size}", "sample", "-m", toy, "-n", samples)
        for name, form in [("TREES", "brackets"), ("TOKENS", "tokens"), ("CONLLU", "conllu"), ("COLUMNS", "chunks")]:
            run.into(f"{name}.{size}", "convert", trees, "--to", form)
    run.write("few.conllu", "\n\n".join((run.folder / "CONLLU.tenth").read_text().split("\n\n")[:50]))
    heading("Command", "A tenth, s", "All, s", "A tenth, MB", "All, MB", "Ctrl-C, s")
    for command in COMMANDS.splitlines():
        few, many = (measure(run, command, size) for size in ("tenth", "all"))
        ends = f"{cancel(run, command, min(many.cpu / 2, 3)):.2f}" if many.cpu > 1 else ""
        row(f"`{command}`", f"{few.cpu:.2f}", f"{many.cpu:.2f}", round(few.megabytes), round(many.megabytes), ends)


if __name__ == "__main__":
    main(growth)
