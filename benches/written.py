"""Written grammars and induction, beside NLTK."""

import time
from pathlib import Path

import nltk
import treewright
from program import Program, heading, main, row


def seconds(run: Program, *arguments: object, runs: int = 1) -> str:
    """The least CPU time of a command."""

    def once() -> float:
        run.into("output", *arguments)
        return run.cost.cpu

    return f"{min(once() for _ in range(runs)):.3g} s"


def atis(data: Path, run: Program) -> None:
    grammar = data / "grammars/atis.cfg"
    lines = (data / "grammars/atis_sentences.txt").read_text("latin1").splitlines()
    counts, sentences = zip(*(line.split(" : ") for line in lines if " : " in line), strict=True)
    counting = "parse", run.write("atis.txt", "\n".join(sentences)), "-m", grammar, "--count"
    assert run(*counting).split() == list(counts)
    row("Counting the trees of the 98 ATIS sentences, loading included", seconds(run, *counting, runs=5))

    start = time.process_time()
    parser = treewright.Parser(treewright.Grammar.load(grammar, threads=1), count=True)
    assert [str(parser.analyse(sentence).count) for sentence in sentences] == list(counts)
    row("The same from Python, with the best trees", f"{time.process_time() - start:.3g} s")

    peer, start = nltk.LeftCornerChartParser(nltk.CFG.fromstring(grammar.read_text("latin1"))), time.process_time()
    for sentence in sentences:
        try:
            peer.chart_parse(sentence.split())
        except ValueError:
            continue
    row("NLTK's left-corner parser, charts only, loading left out", f"{time.process_time() - start:.3g} s")


def treebank_grammars(data: Path, run: Program) -> None:
    craft = run.into("craft.pcfg", "extract", data / "craft/train.mrg")
    row(f"Loading the {treewright.describe(craft)['rules']:,} rules of craft", seconds(run, "info", craft, runs=5))
    row("Sampling 100,000 sentences from them", seconds(run, "sample", "-m", craft, "-n", 100_000))
    wsj = run.into("wsj.pcfg", "extract", data / "wsj-sample/train.mrg")
    tagged = run.into("wsj.txt", "convert", data / "wsj-sample/dev.mrg", "--to", "tagged")
    parsing = seconds(run, "parse", tagged, "-m", wsj, "--input", "tagged")
    row("Best trees for the 518 tagged sentences of wsj-sample dev, with its treebank grammar", parsing)


def induction(data: Path, run: Program) -> None:
    craft = run.into("craft.pcfg", "extract", data / "craft/train.mrg")
    for name, grammar in [("ta1", data / "grammars/ta1.pcfg"), ("the craft grammar", craft)]:
        figures = []
        for size in (2_000, 10_000, 100_000):
            sample = run.into("sample.txt", "sample", "-m", grammar, "-n", size, "--max-words", 100)
            figures.append(seconds(run, "induce", sample))
        row(f"Inducing from 2,000, 10,000 and 100,000 samples of {name}", ", ".join(figures))


if __name__ == "__main__":
    heading("Job", "CPU time")
    main(atis, treebank_grammars, induction)
