"""Does each job of interfaces.py through the Python package, and answers with its seconds."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from treewright import Bound, Chunker, Corpus, DependencyParser, Grammar, Parser, Phonotactics, Treebank, score


def run(verb: str, source: str, model: str, **options: str) -> None:
    def each(answer: Callable[..., object], **options: str) -> None:
        for line in Path(source).read_text().splitlines():
            str(answer(line, **options))

    jobs: dict[str, Callable[[], object]] = {
        "read": lambda: Treebank.load(source),
        "walk": lambda: [node.label for tree in Treebank.load(source) for node in tree],
        "convert": lambda: Treebank.load(source).save(os.devnull, **options),
        "draw": lambda: Treebank.load(source).draw(**options),
        "score": lambda: score(source, source, **options),
        "bound": lambda: Bound(source, **options),
        "train": lambda: Grammar.train(source, **options),
        "extract": lambda: Grammar.extract(source, **options),
        "deps-train": lambda: DependencyParser.train(source, **options),
        "chunk-train": lambda: Chunker.train(source, **options),
        "induce": lambda: Grammar.induce(Corpus.load(source), **options),
        "classes": lambda: Corpus.load(source).learn_classes(**options),
        "phonotactics-train": lambda: Phonotactics.train(Corpus.load(source), **options),
        "sample": lambda: Grammar.load(model).sample(int(options["number"])),
        "phrases": lambda: Grammar.load(model).convert(source, **options),
        "parse": lambda: Parser(Grammar.load(model), **options).parse_file(source, os.devnull),
        "deps-parse": lambda: DependencyParser.load(model).parse_file(source, os.devnull, **options),
        "chunk-tag": lambda: Chunker.load(model).tag_file(source, os.devnull, **options),
        "parse-each": lambda: each(Parser(Grammar.load(model), **options).parse),
        "deps-each": lambda: each(DependencyParser.load(model).parse, **options),
        "chunk-each": lambda: each(Chunker.load(model).tag, **options),
    }
    jobs[verb]()


for job in sys.stdin:
    *arguments, name, value = job.split()
    started = time.perf_counter()
    run(*arguments, **{name.replace("-", "_"): value})
    print(time.perf_counter() - started, flush=True)
