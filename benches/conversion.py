"""Conversion, mixed training and reranking.

The data folder holds `craft` with `train` and `dev` as both `.mrg` and `.conllu`, `wsj-sample`, and `gum/train.conllu`.
"""

from pathlib import Path

from program import Program, heading, main, row

COMPARISON = ("", "F1", "Against", "95% interval of the difference", "p")


def small(data: Path, run: Program) -> Path:
    return run.write("small.mrg", "\n".join((data / "craft/train.mrg").read_text().split("\n")[:2000]))


def parsed(run: Program, dev: Path, name: str, *training: object) -> Path:
    """The dev trees from a model trained with these arguments."""
    run("train", *training, "-o", "model.tw", threads=2)
    return run.into(name, "parse", run.into("words", "convert", dev, "--to", "tokens"), "-m", "model.tw")


def compare(run: Program, name: str, dev: Path, test: Path, base: Path) -> None:
    figures = "{score:.2f} | {against:.2f} | {low:+.2f} to {high:+.2f} | {p:.4f}"
    row(name, figures.format(**run.score(dev, test, "--against", base)))


def conversion(data: Path, run: Program) -> None:
    trees, arcs = data / "craft/dev.mrg", data / "craft/dev.conllu"
    learned = run.into("learned", "heads", data / "craft/train.mrg", data / "craft/train.conllu")
    found = run.score(arcs, run.into("arcs", "convert", trees, "--to", "conllu", "--heads", learned))
    print(f"The learned head table: {found['uas']:.1f} / {found['las']:.1f}")
    run("train", small(data, run), "-o", "small.tw", threads=2)
    words = [line.split("\t") for line in arcs.read_text().split("\n")]
    unlabelled = run.write("heads.conllu", "\n".join("\t".join(own[:7] + ["_"] * len(own[7:])) for own in words))
    heading("Converting craft dev with the small model", "F1", "Sentences/s")
    for name, *arguments in [
        ("Forest", arcs),
        ("Forest, with known trees", arcs, "--known-trees", "small.mrg"),
        ("Forest, without relations", unlabelled),
        ("200 best, learned table", arcs, "--conversion", "kbest", "--heads", learned),
        ("The parser alone", arcs, "--interpolation", 1),
    ]:
        converted, seconds = run.into("trees", "convert", *arguments, "-m", "small.tw"), run.cost.wall
        found = run.score(trees, converted)
        row(name, f"{found['f1']:.2f}", f"{found['sentences'] / seconds:.0f}")


def mixing(data: Path, run: Program) -> None:
    heading(*COMPARISON)
    for name, dev, trees, arcs in [
        ("Small craft and the rest", data / "craft/dev.mrg", small(data, run), data / "craft/train.conllu"),
        ("wsj-sample and gum", data / "wsj-sample/dev.mrg", data / "wsj-sample/train.mrg", data / "gum/train.conllu"),
    ]:
        compare(run, name, dev, parsed(run, dev, "mixed", trees, arcs), parsed(run, dev, "alone", trees))


def ablations(data: Path, run: Program) -> None:
    def trained(name: str, *arguments: object, weight: float = 1, interpolation: float = 0.4) -> Path:
        fixed = ["--converted-weight", weight, "--interpolation", interpolation, "--conversion-rounds", 1]
        return parsed(run, dev, name, small(data, run), *arguments, *fixed, "--dev", dev)

    dev, arcs = data / "craft/dev.mrg", data / "craft/train.conllu"
    text, base = run.into("text", "convert", data / "craft/train.mrg", "--to", "tokens"), trained("base", arcs)
    heading(*COMPARISON)
    compare(run, "Weight 0.2", dev, trained("own", arcs, weight=0.2), base)
    compare(run, "Confidence of at least 0.9", dev, trained("own", arcs, "--min-confidence", 0.9), base)
    compare(run, "Interpolation 0.65", dev, trained("own", arcs, interpolation=0.65), base)
    compare(run, "Self-training on the same words", dev, trained("own", "--self-train", text), base)


def reranking(data: Path, run: Program) -> None:
    dev = data / "craft/dev.mrg"
    base = parsed(run, dev, "base", data / "craft/train.mrg", "--rerank")
    heading(*COMPARISON)
    compare(run, "Reranking", dev, run.into("own", "parse", "words", "-m", "model.tw", "--effort", "best"), base)


if __name__ == "__main__":
    main(conversion, mixing, ablations, reranking)
