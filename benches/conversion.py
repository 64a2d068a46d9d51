"""Conversion, mixed training and reranking. Arguments: the data folder, the program, and any of the parts below.

The folder holds `craft` with `train` and `dev` as both `.mrg` and `.conllu`, `wsj-sample`, and `gum/train.conllu`.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DATA, PROGRAM = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
CRAFT, WSJ = DATA / "craft", DATA / "wsj-sample"
FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(FOLDER.name)


def run(*arguments: object, into: str = "out") -> Path:
    with (SCRATCH / into).open("wb") as out:
        subprocess.run([PROGRAM, *map(str, arguments)], stdout=out, cwd=SCRATCH, check=True)
    return SCRATCH / into


def score(*arguments: object) -> dict[str, float]:
    return dict(json.loads(run("score", "--json", *arguments, into="score").read_text()))


def parsed(data: Path, name: str, *training: object) -> Path:
    """The dev trees from a model trained with these arguments."""
    run("train", *training, "-o", "model.tw")
    return run("parse", run("convert", data / "dev.mrg", "--to", "tokens"), "-m", "model.tw", into=name)


def compare(name: str, data: Path, test: Path, base: Path) -> None:
    row = "| {} | {score:.2f} | {against:.2f} | {low:+.2f} to {high:+.2f} | {p:.4f} |"
    print(row.format(name, **score(data / "dev.mrg", test, "--against", base)), flush=True)


def conversion() -> None:
    run("heads", CRAFT / "train.mrg", CRAFT / "train.conllu", into="learned")
    found = score(CRAFT / "dev.conllu", run("convert", CRAFT / "dev.mrg", "--to", "conllu", "--heads", "learned"))
    print(f"| The learned head table | {found['uas']:.1f} / {found['las']:.1f} |")
    run("train", "small.mrg", "-o", "small.tw")
    rows = [line.split("\t") for line in (CRAFT / "dev.conllu").read_text().split("\n")]
    (SCRATCH / "heads.conllu").write_text("\n".join("\t".join(r[:7] + ["_"] * len(r[7:])) for r in rows))
    for name, *arguments in [
        ("Forest", CRAFT / "dev.conllu"),
        ("Forest, with known trees", CRAFT / "dev.conllu", "--known-trees", "small.mrg"),
        ("Forest, without relations", "heads.conllu"),
        ("200 best, learned table", CRAFT / "dev.conllu", "--conversion", "kbest", "--heads", "learned"),
        ("The parser alone", CRAFT / "dev.conllu", "--interpolation", 1),
    ]:
        start = time.perf_counter()
        trees = run("convert", *arguments, "-m", "small.tw", "--threads", 1)
        seconds = time.perf_counter() - start
        found = score(CRAFT / "dev.mrg", trees)
        print(f"| {name} | {found['f1']:.2f} | {found['sentences'] / seconds:.0f} |", flush=True)


def mixing() -> None:
    for name, data, trees, arcs in [
        ("Small craft and the rest", CRAFT, "small.mrg", CRAFT / "train.conllu"),
        ("wsj-sample and gum", WSJ, WSJ / "train.mrg", DATA / "gum/train.conllu"),
    ]:
        compare(name, data, parsed(data, "mixed", trees, arcs), parsed(data, "alone", trees))


def ablations() -> None:
    def trained(name: str, *arguments: object, weight: float = 1, interpolation: float = 0.4) -> Path:
        fixed = ["--converted-weight", weight, "--interpolation", interpolation, "--conversion-rounds", 1]
        return parsed(CRAFT, name, "small.mrg", *arguments, *fixed, "--dev", CRAFT / "dev.mrg")

    arcs, text = CRAFT / "train.conllu", run("convert", CRAFT / "train.mrg", "--to", "tokens", into="text")
    base = trained("base", arcs)
    compare("Weight 0.2", CRAFT, trained("own", arcs, weight=0.2), base)
    compare("Confidence of at least 0.9", CRAFT, trained("own", arcs, "--min-confidence", 0.9), base)
    compare("Interpolation 0.65", CRAFT, trained("own", arcs, interpolation=0.65), base)
    compare("Self-training on the same words", CRAFT, trained("own", "--self-train", text), base)


def reranking() -> None:
    base = parsed(CRAFT, "base", CRAFT / "train.mrg", "--rerank")
    tokens = run("convert", CRAFT / "dev.mrg", "--to", "tokens")
    compare("Reranking", CRAFT, run("parse", tokens, "-m", "model.tw", "--effort", "best", into="own"), base)


(SCRATCH / "small.mrg").write_text("\n".join((CRAFT / "train.mrg").read_text().split("\n")[:2000]))
for part in (conversion, mixing, ablations, reranking):
    if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
        part()
