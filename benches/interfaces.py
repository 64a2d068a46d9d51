"""Times each feature through each interface, on a tiny input and on a large one, and scoring beside EVALB.

`make bench-interfaces` builds the programs of jobs/. Each reads lines of a verb, an input, a model, an option and its
value. The environment gives Java's CLASSPATH and, if it is at hand, the program EVALB with COLLINS.prm beside it.
"""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from program import Program, heading, main, row

JOBS = Path(__file__).resolve().parent / "jobs"
# A feature, its verb, its input, and any model and option, whose value may be tiny/large.
# A model is used only after the job that makes it.
FEATURES = """\
Reading trees                  | read               | trees   |             |
Reading CoNLL-U                | read               | conllu  |             |
Reading columns                | read               | columns |             |
Visiting every node            | walk               | trees   |             |
Writing trees                  | convert            | trees   |             | to brackets
Writing CoNLL-U                | convert            | conllu  |             | to conllu
Writing tokens                 | convert            | trees   |             | to tokens
Writing JSON                   | convert            | trees   |             | to json
Trees to CoNLL-U               | convert            | trees   |             | to conllu
Trees to chunks                | convert            | trees   |             | to chunks
Drawing trees                  | draw               | trees   |             |
Drawing trees as SVG           | draw               | trees   |             | svg true
Drawing dependencies           | draw               | conllu  |             |
Scoring trees                  | score              | trees   |             |
Scoring dependencies           | score              | conllu  |             |
Scoring chunks                 | score              | columns |             |
Bounds, up to 20 words         | bound              | trees   |             | max-length 20
Extracting a grammar           | extract            | trees   | rules.pcfg  |
Sampling 10,000 sentences      | sample             | words   | rules.pcfg  | number 3/10000
Inducing a grammar             | induce             | tags    |             |
Word classes                   | classes            | words   |             | classes 3/100
Phonotactics of tags           | phonotactics-train | tags    | tags.tw     | method ngram
Training a parser              | train              | trees   | grammar.tw  |
Parsing                        | parse              | words   | grammar.tw  |
Parsing, call by call          | parse-each         | words   | grammar.tw  |
Dependencies to trees          | phrases            | conllu  | grammar.tw  |
One epoch on dependencies      | deps-train         | conllu  | deps.tw     | epochs 1
Parsing dependencies           | deps-parse         | conllu  | deps.tw     |
Dependencies, call by call     | deps-each          | words   | deps.tw     | input tokens
Training a chunker             | chunk-train        | columns | chunker.tw  |
Chunking                       | chunk-tag          | columns | chunker.tw  |
Chunking words, call by call   | chunk-each         | words   | chunker.tw  | input tokens"""
# Where the command is not the verb.
COMMANDS = {
    "read": "info",
    "walk": "info",
    "phrases": "convert",
    "parse-each": "parse",
    "deps-each": "deps parse",
    "chunk-each": "chunk tag",
}


def least(once: Callable[[], float]) -> float:
    """The shortest of up to 20 runs, or of as many as start within a second."""
    times = [once()]
    while len(times) < 20 and sum(times) < 1:
        times.append(once())
    return min(times)


def wall(run: Program, *command: object) -> float:
    run.other(os.devnull, *command)
    return run.cost.wall


def by_command(run: Program, verb: str, source: str, model: str, option: str) -> float:
    is_made = verb == "extract" or verb.endswith("train")
    words = COMMANDS.get(verb, verb.replace("-", " ")).split() + [source] * {"sample": 0, "score": 2}.get(verb, 1)
    words += ["-o" if is_made else "-m", model] * bool(model)
    words += f"--{option}".removesuffix(" true").split() * bool(option)
    return least(partial(wall, run, run.path, *words, "--threads", 1))


def by_program(program: subprocess.Popen[str], verb: str, source: str, model: str, option: str) -> float:
    def once() -> float:
        assert program.stdin and program.stdout
        print(verb, source, model or "-", option or "threads 1", file=program.stdin, flush=True)
        return float(program.stdout.readline())

    return least(once)


def prepare(data: Path, run: Program) -> None:
    for name, file, end in [("trees", "train.mrg", "\n"), ("conllu", "train.conllu", "\n\n")]:
        text = (data / "gum" / file).read_text()
        run.write(f"large.{name}", text)
        run.write(f"tiny.{name}", end.join(text.split(end)[:3]) + end)
    for size in ("tiny", "large"):
        for name, form in [("words", "tokens"), ("tags", "tags"), ("columns", "chunks")]:
            run.into(f"{size}.{name}", "convert", f"{size}.trees", "--to", form)


def shown(seconds: float) -> str:
    return f"{1000 * seconds:,.{2 if seconds < 0.001 else 1 if seconds < 0.01 else 0}f}"


def interfaces(data: Path, run: Program) -> None:
    prepare(data, run)
    release, pipe = run.path.parent, subprocess.PIPE
    java = "java", f"-Djna.library.path={release}", JOBS / "Jobs.java"
    commands = [release / "jobs-c"], [release / "jobs-cpp"], [sys.executable, JOBS / "jobs.py"], java
    programs = [subprocess.Popen(own, cwd=run.folder, stdin=pipe, stdout=pipe, text=True) for own in commands]
    timers = [partial(by_command, run), *(partial(by_program, program) for program in programs)]
    rows, reading = [], {}
    for line in FEATURES.splitlines():
        feature, verb, source, model, option = map(str.strip, line.split("|"))
        # The tiny input comes first, so that the model which stays is the large input's.
        options = {"tiny": re.sub(r"/\d+", "", option), "large": re.sub(r"\d+/", "", option)}
        jobs = [(verb, f"{size}.{source}", model, own) for size, own in options.items()]
        tiny, large = ([timer(*job) for timer in timers] for job in jobs)
        if verb == "read":
            reading[source] = large[1]
        distance = large[1] / reading.get(source, reading["trees"])
        cells = [f"{shown(first)} / {shown(second)}" for first, second in zip(tiny, large, strict=True)]
        rows.append((distance, feature, *cells))
    heading("Milliseconds, tiny / large", "Command", "C", "C++", "Python", "Java", "Times reading")
    for distance, *cells in sorted(rows, reverse=True):
        row(*cells, f"{distance:,.{int(distance < 10)}f}")
    for source, seconds in reading.items():
        print(f"Reading {source}: {(run.folder / f'large.{source}').stat().st_size / seconds / 1e6:.0f} MB/s")
    for program in programs:
        program.communicate()


def scoring(data: Path, run: Program) -> None:
    if not os.environ.get("EVALB"):
        return
    # EVALB crashes on the long sentences and tokens of the other treebanks.
    evalb, gold = (
        Path(os.environ["EVALB"]).resolve(),
        run.write("gold", 10 * (data / "wsj-sample/train.mrg").read_text()),
    )
    test = run.into("test", "parse", run.into("words", "convert", gold, "--to", "tokens"), "--input", "tokens")
    theirs = least(partial(wall, run, evalb, "-p", evalb.with_name("COLLINS.prm"), "-e", 100_000, gold, test))
    print(f"EVALB on {run.score(gold, test)['sentences']:,} sentences: {shown(theirs)} ms")
    for rules in ("standard", "evalb"):
        ours = least(partial(wall, run, run.path, "score", gold, test, "--rules", rules, "--threads", 1))
        print(f"--rules {rules}: {shown(ours)} ms, {theirs / ours:.1f} times")


if __name__ == "__main__":
    main(interfaces, scoring)
