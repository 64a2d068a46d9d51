"""Chunkers beside CRFsuite and TiMBL.

The peers need the Python package python-crfsuite and the program timbl.
"""

import subprocess
import time
from pathlib import Path

import pycrfsuite
from program import DOCS, Program, main

Sentence = list[list[str]]
# CRFsuite's own example: words within two, the two word pairs, and all runs of up to three tags.
TEMPLATES = [[(0, at)] for at in range(-2, 3)] + [[(0, -1), (0, 0)], [(0, 0), (0, 1)]]
TEMPLATES += [[(1, at + more) for more in range(size)] for size in (1, 2, 3) for at in range(-2, 4 - size)]
VOTINGS = [
    "majority",
    "total-precision",
    "tag-precision",
    "precision-recall",
    "tag-pair",
    "stacked",
    "stacked-igtree",
    "best",
]


def read(path: Path) -> list[Sentence]:
    return [
        [line.split(" ") for line in block.split("\n")] for block in path.read_text().split("\n\n") if block.strip()
    ]


def attributes(rows: Sentence) -> list[list[str]]:
    def of(word: int) -> list[str]:
        inside = (own for own in enumerate(TEMPLATES) if all(0 <= word + at < len(rows) for _, at in own[1]))
        names = [f"{number}=" + "|".join(rows[word + at][column] for column, at in own) for number, own in inside]
        return names + ["first"] * (word == 0) + ["last"] * (word + 1 == len(rows))

    return [of(word) for word in range(len(rows))]


def guessed(run: Program, sentences: list[Sentence], tags: list[str]) -> Path:
    rest = iter(tags)
    return run.write(
        "peer.txt", "".join("".join(f"{row[0]} {next(rest)}\n" for row in own) + "\n" for own in sentences)
    )


def trained(run: Program, train: Path, test: Path, *flags: str) -> tuple[Path, float, float]:
    """The output, and the seconds of training and of tagging."""
    run("chunk", "train", train, "-o", run.folder / "model.tw", *flags)
    seconds = run.cost.wall
    return run.write("out.txt", run("chunk", "tag", test, "-m", run.folder / "model.tw")), seconds, run.cost.wall


def peers(data: Path, run: Program) -> None:
    train, test = data / "conll2000/train.txt", data / "conll2000/test.txt"
    known, unseen = read(train), read(test)
    words = sum(map(len, unseen))
    trainer, tagger = pycrfsuite.Trainer(params={"c2": 1}, verbose=False), pycrfsuite.Tagger()
    for rows in known:
        trainer.append(attributes(rows), [row[2] for row in rows])
    started = time.perf_counter()
    trainer.train(str(run.folder / "peer.model"))
    training = time.perf_counter() - started
    tagger.open(str(run.folder / "peer.model"))
    items = [pycrfsuite.ItemSequence(attributes(rows)) for rows in unseen]
    started = time.perf_counter()
    tags = [tag for own in items for tag in tagger.tag(own)]
    speed = words / (time.perf_counter() - started)
    print(f"CRFsuite: {run.f1(test, guessed(run, unseen, tags)):.2f}, {training:.1f} s, {speed:.0f} words/s")
    output, training, _ = trained(run, train, test)
    f1 = run.f1(test, output)
    run("chunk", "tag", run.write("long.txt", test.read_text() * 20), "-m", run.folder / "model.tw")
    print(f"crf: {f1:.2f}, {training:.1f} s, {20 * words / run.cost.wall:.0f} words/s")
    files = []
    for name, sentences in [("timbl.train", known), ("timbl.test", unseen)]:
        padded = ([["_"] * 3] * 2 + rows + [["_"] * 3] * 2 for rows in sentences)
        windows = (rows[word : word + 5] for rows in padded for word in range(len(rows) - 4))
        lines = (" ".join([row[column] for column in (0, 1) for row in own] + [own[2][2]]) for own in windows)
        files.append(run.write(name, "\n".join(lines) + "\n"))
    for theirs, ours in [("-a1", "igtree"), ("-k1", "ib1 -k 1"), ("-k3", "ib1 -k 3")]:
        started, result = time.perf_counter(), run.folder / "timbl.out"
        subprocess.run(["timbl", "-f", files[0], "-t", files[1], theirs, "-o", result], capture_output=True, check=True)
        seconds = time.perf_counter() - started
        peer = guessed(run, unseen, [line.split()[-1] for line in result.read_text().splitlines()])
        output, training, tagging = trained(run, train, test, "--method", *ours.split())
        print(
            f"TiMBL {theirs}: {run.f1(test, peer):.2f}, {seconds:.1f} s; {ours}: {run.f1(test, output):.2f}, "
            f"{training + tagging:.1f} s; F1 against each other {run.f1(peer, output):.3f}"
        )


def learners(data: Path, run: Program) -> None:
    files = data / "conll2000/train.txt", data / "conll2000/test.txt"
    print(run("chunk", "compare", *files, "--plot", DOCS / "learners.svg"))
    print(run("chunk", "compare", *files, "--task", "np"))


def combinations(data: Path, run: Program) -> None:
    train, test = data / "conll2000/train.txt", data / "conll2000/test.txt"
    for voting in VOTINGS:
        output, seconds, _ = trained(run, train, test, "--method", "combination", "--voting", voting)
        print(f"{voting}: {run.f1(test, output):.2f}, {seconds:.0f} s")
    output, _, _ = trained(run, train, test, "--method", "combination", "--task", "np")
    print(f"NP chunks: {run.f1(test, output, '--task', 'np'):.2f}")


def tasks(data: Path, run: Program) -> None:
    for corpus in ("wsj-sample", "craft"):
        train, dev = data / corpus / "train.mrg", data / corpus / "dev.mrg"
        rows = run("convert", dev, "--to", "chunks")
        tagged = run.write("tagged.txt", "".join(" ".join(line.split(" ")[:2]) + "\n" for line in rows.split("\n")))
        words = run.write("words.txt", "".join(line.split(" ")[0] + "\n" for line in rows.split("\n")))
        for task, flat in [("chunks", None), ("np-brackets", "np"), ("clauses", None), ("parse", "chunks")]:
            if task == "clauses":
                whole = (["(S*)"] if len(own) == 1 else ["(S*", *"*" * (len(own) - 2), "*)"] for own in read(words))
                output = guessed(run, read(words), [tag for own in whole for tag in own])
            else:
                output, _, _ = trained(run, train, tagged, *(["--task", flat] if flat else ["--method", "baseline"]))
            figures = [f"baseline {run.f1(dev, output, '--task', task):.2f}"]
            for method in ["crf"] + ["memory"] * (corpus != "craft") + ["lscg", "mdl"] * (task == "np-brackets"):
                output, seconds, _ = trained(run, train, tagged, "--task", task, "--method", method)
                figures.append(f"{method} {run.f1(dev, output, '--task', task):.2f} in {seconds:.0f} s")
                if method == "crf":
                    bare = run(
                        "chunk",
                        "tag",
                        run.write("lines.txt", run("convert", dev, "--to", "tokens")),
                        "-m",
                        run.folder / "model.tw",
                        "--input",
                        "tokens",
                    )
                    figures.append(f"from words {run.f1(dev, run.write('out.txt', bare), '--task', task):.2f}")
            print(f"{corpus} {task}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main(peers, learners, combinations, tasks)
