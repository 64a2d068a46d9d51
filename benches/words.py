"""Word classes, grammar specialisation and phonotactics."""

import json
import math
import random
import statistics
from collections import Counter
from pathlib import Path

from program import Program, main


def classes(data: Path, run: Program) -> None:
    tagged = run("convert", data / "craft/train.mrg", "--to", "tagged")
    words = run.write("words.txt", run("convert", data / "craft/train.mrg", "--to", "tokens"))
    listed, seconds = run.write("classes.tsv", run("classes", words)), run.cost.wall
    found = run("convert", data / "craft/train.mrg", "--to", "tags", "--word-classes", listed).split()
    pairs = Counter(zip(found, (token.rsplit(b"/", 1)[1] for token in tagged.encode().split()), strict=True))
    best = {own: count for (own, _), count in reversed(pairs.most_common())}
    print(f"100 classes: many-to-one {100 * sum(best.values()) / len(found):.2f} in {seconds:.1f} s")


def specialise(data: Path, run: Program) -> None:
    train, dev = data / "wsj-sample/train.mrg", data / "wsj-sample/dev.mrg"
    original = run.write("original.pcfg", run("extract", train, "--terminals", "tags"))
    special = run.write("special.pcfg", run("specialise", train, "-m", original))
    print(f"specialising takes {run.cost.wall:.1f} s")
    alone = run.write("alone.pcfg", special.read_text().split("%fallback")[0])
    tagged = run.write("tagged.txt", run("convert", dev, "--to", "tagged"))
    for name, grammar in [("original", original), ("specialised", special), ("without falling back", alone)]:
        parse = ("parse", tagged, "-m", grammar, "--input", "tagged")
        trees, seconds = run.write("trees.mrg", run(*parse)), run.cost.wall
        counts = run(*parse, "--probability", "--json").splitlines()
        parses = [parse for parse in map(json.loads, counts) if parse["log_probability"] is not None]
        # Cycles of unary rules make the number of trees infinite, so ambiguity is how little the best tree holds.
        nats = statistics.mean(parse["log_probability"] - parse["trees"][0]["log_probability"] for parse in parses)
        print(
            f"{name}: {json.loads(run('info', grammar, '--json'))['rules']} rules, "
            f"{100 * len(parses) / len(counts):.1f}% covered, {nats / math.log(2):.2f} bits of ambiguity, "
            f"{len(counts) / seconds:.0f} sentences/s" + ("" if grammar == alone else f", F1 {run.f1(dev, trees):.2f}")
        )


def phonotactics(data: Path, run: Program) -> None:
    train, dev = (data / "monosyllables" / name for name in ("train.txt", "dev.txt"))
    words = [line for path in (train, dev) for line in path.read_text().splitlines()]
    known, pool, chance = set(words), " ".join(words).split(), random.Random(1)
    drawn = (" ".join(chance.choices(pool, k=len(word.split()))) for word in words * 2)
    strings = run.write("random.txt", "".join(f"{string}\n" for string in drawn if string not in known))
    for method in ("ngram", "automaton", "srn", "ilp"):
        run("phonotactics", "train", train, "-o", run.folder / "model.tw", "--method", method)
        seconds, shares = run.cost.wall, []
        for path in (dev, strings):
            lines = run("phonotactics", "judge", path, "-m", run.folder / "model.tw").splitlines()
            shares.append(100 * sum(line.startswith("true") for line in lines) / len(lines))
        print(f"{method}: accepts {shares[0]:.1f}% of words, rejects {100 - shares[1]:.1f}%, trains in {seconds:.1f} s")


if __name__ == "__main__":
    main(classes, specialise, phonotactics)
