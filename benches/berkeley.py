"""Runs treewright and the Berkeley parser one after the other, prints their figures side by side, and plots them.

The environment gives the Berkeley parser's JAR and, to save its training, a folder of GRAMMARS named NAME.gr.
"""

import os
import time
from pathlib import Path
from typing import NamedTuple

from program import DOCS, Cost, Program, heading, main, row

# Each treebank, with the better of four and five rounds for the Berkeley parser.
TREEBANKS = {"craft": 5, "wsj-sample": 4, "icepahc": 4, "keyaki": 5}
JAVA = "java", "-Xmx5g", "-XX:+UseSerialGC", "-cp", Path(os.environ["JAR"]).resolve()
FOR_BEST = "--product", 4, "--rerank"
EFFORTS = "fast", "balanced", "best"


class Parsing(NamedTuple):
    f1: float
    speed: float
    start_up: float
    cost: Cost


class Bench:
    """Everything that is measured on one treebank."""

    def __init__(self, data: Path, name: str, run: Program) -> None:
        self.name, self.run, self.train, self.dev = name, run, data / name / "train.mrg", data / name / "dev.mrg"
        self.words, self.model = run.into(f"{name}.txt", "convert", self.dev, "--to", "tokens"), f"{name}.tw"
        self.their_training, self.theirs = self.berkeley()
        self.training = self.learn(self.model)
        self.best_training = self.learn("best.tw", *FOR_BEST, threads=2)
        models = self.model, self.model, "best.tw"
        self.ours = [self.own("-m", model, "--effort", effort) for model, effort in zip(models, EFFORTS, strict=True)]

    def berkeley(self) -> tuple[Cost | None, Parsing]:
        grammar, training = Path(os.environ.get("GRAMMARS") or self.run.folder, f"{self.name}.gr").resolve(), None
        if not grammar.is_file():
            trainer = "edu.berkeley.nlp.PCFGLA.GrammarTrainer", "-treebank", "SINGLEFILE", "-path", self.train
            self.run.other("log", *JAVA, *trainer, "-SMcycles", TREEBANKS[self.name], "-out", grammar)
            training = self.run.cost
        parser = "edu.berkeley.nlp.PCFGLA.BerkeleyParser", "-gr", grammar, "-maxLength", 400
        return training, self.parse(1, *JAVA, *parser, "-inputFile")

    def learn(self, model: str, *flags: object, threads: int = 1) -> Cost:
        self.run("train", self.train, "-o", model, *flags, threads=threads)
        return self.run.cost

    def own(self, *flags: object) -> Parsing:
        return self.parse(3, self.run.path, "parse", "--threads", 1, *flags)

    def parse(self, runs: int, *command: object) -> Parsing:
        """Start-up is the CPU time for a one-word input, and is left out of the speed."""

        def once(words: Path) -> Cost:
            self.run.other("trees", *command, words)
            return self.run.cost

        start_up, cost = (min(once(words) for _ in range(runs)) for words in (self.run.write("one", "a\n"), self.words))
        score = self.run.score(self.dev, "trees")
        return Parsing(score["f1"], score["sentences"] / (cost.cpu - start_up.cpu), start_up.cpu, cost)

    def slowest(self) -> float:
        """The seconds within which 99% of the sentences of up to 40 words are parsed, each for the first time."""
        import treewright  # Not before, since it would count in the peak memory of child processes.

        parser, times = treewright.Parser(treewright.Grammar.load(self.run.folder / self.model)), []
        for line in self.words.read_text().splitlines():
            if len(line.split()) <= 40:
                started = time.perf_counter()
                parser.parse(line)
                times.append(time.perf_counter() - started)
        return sorted(times)[len(times) * 99 // 100]

    def two_threads(self) -> str:
        training = self.training.wall / self.learn("two.tw", threads=2).wall
        assert (self.run.folder / "two.tw").read_bytes() == (self.run.folder / self.model).read_bytes()
        self.run.into("trees", "parse", self.words, "-m", self.model, threads=2)
        return f"{training:.2f}, {self.ours[1].cost.wall / self.run.cost.wall:.2f}"


def beside(ours: Parsing, theirs: Parsing) -> str:
    return f"{ours.f1:.2f} ({ours.f1 - theirs.f1:+.2f}), {ours.speed:,.0f} ({ours.speed / theirs.speed:.0f}×)"


def spent(cost: Cost | None) -> str:
    return f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB" if cost else "not run"


def footprint(parsing: Parsing) -> str:
    return f"{parsing.start_up:.2g} s, {parsing.cost.megabytes:.0f} MB"


def plot(benches: list[Bench]) -> None:
    from matplotlib import pyplot  # As late as treewright, and for the same reason.

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "treewright"})
    figure, axes = pyplot.subplots(figsize=(7, 4.2), layout="constrained")
    for bench in benches:
        [line] = axes.plot([own.speed for own in bench.ours], [own.f1 for own in bench.ours], "o-", label=bench.name)
        axes.plot(bench.theirs.speed, bench.theirs.f1, "s", color=line.get_color())
    top = max(benches, key=lambda bench: bench.theirs.f1)
    for name, own in zip(("Berkeley", *EFFORTS), (top.theirs, *top.ours), strict=True):
        side = "right" if name == "balanced" else "left"
        axes.annotate(name, (own.speed, own.f1), (0, 7), textcoords="offset points", ha=side)
    axes.set(xscale="log", xlabel="Sentences a second, on one core", ylabel="F1")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(0.08)
    axes.grid(color="#e3e6ea")
    axes.legend(loc="lower right")
    figure.savefig(DOCS / "parsers.svg", metadata={"Date": None, "Creator": None})


def berkeley(data: Path, run: Program) -> None:
    benches = [Bench(data, name, run) for name in TREEBANKS if (data / name).is_dir()]
    heading("F1, sentences/s", *(bench.name for bench in benches))
    row("Berkeley", *(f"{bench.theirs.f1:.2f}, {bench.theirs.speed:.1f}" for bench in benches))
    for index, effort in enumerate(EFFORTS):
        row(f"`{effort}`", *(beside(bench.ours[index], bench.theirs) for bench in benches))
    for name, *flags in [
        ("`balanced` with `--simd avx2`", "--simd", "avx2"),
        ("`best`, default model", "--effort", "best"),
    ]:
        row(name, *(beside(bench.own("-m", bench.model, *flags), bench.theirs) for bench in benches))
    heading("", *(bench.name for bench in benches))
    for name, figure in [
        ("Training, Berkeley", lambda bench: spent(bench.their_training)),
        ("Training", lambda bench: spent(bench.training)),
        ("Training for `best`, on two threads", lambda bench: spent(bench.best_training)),
        ("Start-up and parsing memory, Berkeley", lambda bench: footprint(bench.theirs)),
        ("Start-up and parsing memory", lambda bench: footprint(bench.ours[1])),
        ("Two threads against one: training, parsing", Bench.two_threads),
        ("99% of sentences of up to 40 words take under", lambda bench: f"{1000 * bench.slowest():.2f} ms"),
    ]:
        row(name, *map(figure, benches))
    for bench in benches:
        if bench.name == "wsj-sample":
            print(f"\nThe built-in model on wsj-sample: F1 {bench.own('--input', 'tokens').f1:.2f}")
    plot(benches)


if __name__ == "__main__":
    main(berkeley)
