"""Times written grammars and induction on one thread, beside NLTK. Arguments: the data folder, and the program."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nltk
import treewright

DATA, PROGRAM = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()


def run(*arguments: object, output: str = os.devnull) -> tuple[float, str]:
    """The CPU seconds of one command, and those in words."""
    with open(output, "wb") as out:
        command = [PROGRAM, *map(str, arguments), "--threads", "1"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    seconds = usage.ru_utime + usage.ru_stime
    return seconds, f"{seconds:.3g} s"


def atis() -> None:
    grammar = DATA / "grammars/atis.cfg"
    lines = (DATA / "grammars/atis_sentences.txt").read_text("latin1").splitlines()
    counts, sentences = zip(*(line.split(" : ") for line in lines if " : " in line), strict=True)
    Path("atis.txt").write_text("\n".join(sentences))
    _, ours = min(run("parse", "atis.txt", "-m", grammar, "--count", output="counts.txt") for _ in range(5))
    assert Path("counts.txt").read_text().split() == list(counts)
    print(f"| Counting the trees of the 98 ATIS sentences, loading included | {ours} |")

    start = time.process_time()
    parser = treewright.Parser(treewright.Grammar.load(grammar, threads=1), count=True)
    assert [str(parser.analyse(sentence).count) for sentence in sentences] == list(counts)
    print(f"| The same from Python, with the best trees | {time.process_time() - start:.3g} s |")

    peer, start = nltk.LeftCornerChartParser(nltk.CFG.fromstring(grammar.read_text("latin1"))), time.process_time()
    for sentence in sentences:
        try:
            peer.chart_parse(sentence.split())
        except ValueError:
            continue
    print(f"| NLTK's left-corner parser, charts only, loading left out | {time.process_time() - start:.3g} s |")


def treebank_grammars() -> None:
    run("extract", DATA / "craft/train.mrg", output="craft.pcfg")
    rules = treewright.describe("craft.pcfg")["rules"]
    print(f"| Loading the {rules:,} rules of craft | {min(run('info', 'craft.pcfg') for _ in range(5))[1]} |")
    print(f"| Sampling 100,000 sentences from them | {run('sample', '-m', 'craft.pcfg', '-n', 100_000)[1]} |")
    run("extract", DATA / "wsj-sample/train.mrg", output="wsj.pcfg")
    run("convert", DATA / "wsj-sample/dev.mrg", "--to", "tagged", output="wsj.txt")
    _, parsing = run("parse", "wsj.txt", "-m", "wsj.pcfg", "--input", "tagged")
    print(f"| Best trees for the 518 tagged sentences of wsj-sample dev, with its treebank grammar | {parsing} |")


def induction() -> None:
    for name, grammar in [("ta1", DATA / "grammars/ta1.pcfg"), ("the craft grammar", "craft.pcfg")]:
        figures = []
        for size in (2_000, 10_000, 100_000):
            run("sample", "-m", grammar, "-n", size, "--max-words", 100, output="sample.txt")
            figures.append(run("induce", "sample.txt")[1])
        print(f"| Inducing from 2,000, 10,000 and 100,000 samples of {name} | {', '.join(figures)} |")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    print("| Job | CPU time |\n|---|---|")
    atis()
    treebank_grammars()
    induction()
