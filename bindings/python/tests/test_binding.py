import copy
import importlib.metadata
import json
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import nltk
import pytest
import treewright as tw

PROJECT = Path(__file__).parents[3]
TRAIN, DEV = PROJECT / "examples/village.mrg", PROJECT / "examples/village-dev.mrg"
LINES = [" ".join(tree.words) for tree in tw.Treebank.load(DEV)]


@pytest.fixture(scope="module")
def village():
    return tw.Grammar.train(TRAIN, dev=DEV, threads=2)


def command_line(*arguments, text=""):
    return subprocess.run(
        ["treewright", *arguments], input=text.encode(), capture_output=True, check=True
    ).stdout.decode()


def test_the_example_gives_the_shared_fixture():
    text = (PROJECT / "examples/sentences.txt").read_bytes()
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", PROJECT / "examples/parse.py"], input=text, capture_output=True
    )
    assert printed.stdout == (PROJECT / "tests/sentences.expected").read_bytes()


PAGES = [
    page for page in (PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))) if b"```python" in page.read_bytes()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(PROJECT / "examples")
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-X", "utf8", "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


def test_the_package_has_the_librarys_version():
    assert tw.__version__ == importlib.metadata.version("treewright")


def test_training_parsing_and_scoring_match_the_command_line(village, tmp_path):
    command_line("train", TRAIN, "--dev", DEV, "-o", tmp_path / "model")
    assert village.to_bytes() == (tmp_path / "model").read_bytes()
    assert village.describe() == tw.describe(tmp_path / "model") == tw.Grammar.load(tmp_path / "model").describe()

    parser, text = tw.Parser(village, threads=2), tw.Treebank.load(DEV).write(to="tokens")
    trees, expected = parser.parse_batch(LINES), command_line("parse", "-m", tmp_path / "model", text=text)
    assert tw.Treebank(trees).write() == parser.parse_document(text) == expected
    assert trees == parser.parse_batch([line.split() for line in LINES]) == [parser.parse(line) for line in LINES]

    tw.Treebank.load(DEV).save(tmp_path / "words", to="tokens")
    assert parser.parse_file(tmp_path / "words", tmp_path / "trees") == 0
    score = tw.score(DEV, trees)
    assert score == tw.score(DEV, tmp_path / "trees") and score.f1 > 95
    assert score == tw.score(DEV.read_bytes(), expected.encode()) == tw.score(DEV.read_bytes(), trees)
    assert score.figures == json.loads(command_line("score", DEV, "--json", text=expected))
    assert tw.Treebank(trees).draw() == command_line("draw", text=expected)


def test_estimators_and_products_match_the_command_line(tmp_path):
    flags = "--product-methods=spectral,anchor", "--search-states", "--search-trials=5", "--epochs=5"
    command_line("train", TRAIN, "--dev", DEV, *flags, "-o", tmp_path / "model")
    options = {"product_methods": "spectral,anchor", "search_states": True, "search_trials": 5, "epochs": 5}
    assert tw.Grammar.train(TRAIN, dev=DEV, **options).to_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize("raised", [KeyboardInterrupt, ZeroDivisionError])
def test_ctrl_c_in_a_search_keeps_the_best_but_other_exceptions_come_back(raised):
    def progress(done):
        if done > 0.15:
            raise raised

    def train():
        return tw.Grammar.train(TRAIN, dev=DEV, method="clustering", search_states=True, epochs=5, progress=progress)

    if raised is KeyboardInterrupt:
        assert train().describe()["options"]["search-stopped-by"] == "cancel"
    else:
        pytest.raises(raised, train)


def test_trees_give_tokens_exactly():
    tree = tw.Parser().parse("Café 𠮷 (twice).")
    assert (tree.words, tree.offsets) == (["Café", "𠮷", "(", "twice", ")", "."], [0, 6, 11, 12, 17, 18])
    assert [node.word for node in tree if not node.children] == tree.words and tree.tags[2] == "-LRB-"
    assert all(child.parent is node for node in tree for child in node.children) and tree.root.end == 6
    assert tw.Parser().parse(["a b", "\0"]).words == ["a b", "\0"] and list(tw.Parser().parse("")) == []
    assert tw.split_sentences("𠮷 left. It rained.") == ["𠮷 left.", "It rained."]


def test_analyses_hold_ranks_spans_and_constraints():
    parser = tw.Parser(kbest=3, posteriors=True, max_words=5)
    sentence = tw.Sentence(
        ["I", "saw", "men", "with", "hats"], [None, "VBD", {"NNS": 2, "NN": 1}, None, None], forbidden=[(2, 5)]
    )
    analysis, refused = parser.analyse_batch([sentence, "a b c d e f"])
    best = analysis.trees[0]
    assert len(set(analysis.trees)) == 3 and best.log_probability == parser.log_probability(best)
    assert analysis.spans[0][:3] == (0, 5, "S") and all((span.start, span.end) != (2, 5) for span in analysis.spans)
    assert isinstance(refused.error, tw.LimitError) and analysis.error is None
    assert "(NP (NP (NNS men))" in str(parser.parse(tw.Sentence(sentence.words, required=[(2, 5, "NP")])))


def test_nltk_both_ways():
    tree = tw.Parser().parse(["We", "saw", "(", "New York", ")"])
    assert tree.to_nltk().leaves() == tree.words == tw.Tree.from_nltk(tree.to_nltk()).words
    assert nltk.Tree.fromstring(str(tree)).pos() == tw.Tree(str(tree)).to_nltk().pos()
    raw = "( (S (NP-SBJ (-NONE- *)) (VP (VB Go))))"
    assert tw.Tree.from_nltk(nltk.Tree.fromstring(raw)) == tw.Tree(raw) == tw.Tree("(S (VP (VB Go)))")
    with pytest.raises(tw.InputError, match="no tag"):
        tw.Tree.from_nltk(nltk.Tree.fromstring("(NP the dog)"))


def test_notebooks_get_svg_in_which_text_stays_text():
    words = ["<script>", "&amp;", "]]>", "川"]
    texts = ElementTree.fromstring(tw.Parser().parse(words)._repr_svg_()).findall("{*}text")
    assert [text.text for text in texts if text.text in words] == words


def parse_with(grammar):
    return tw.Parser(grammar, threads=2, kbest=1).parse_batch(LINES)


def test_models_and_trees_pickle_and_a_fork_after_use_works(village):
    here = parse_with(village)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for there in pool.map_async(parse_with, [village] * 2).get(120):
            assert [(tree, tree.offsets, tree.log_probability) for tree in there] == [
                (tree, tree.offsets, tree.log_probability) for tree in here
            ]
    assert tw.Parser(pickle.loads(pickle.dumps(tw.Grammar.builtin()))).parse("It's.").words == ["It", "'s", "."]


def test_eight_threads_give_the_single_thread_results(village):
    shared = tw.Parser(village)

    def work(index):
        parser = shared if index % 2 else tw.Parser(village)
        return [parser.parse(line) for line in LINES]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [shared.parse_batch(LINES)] * 8


def test_other_threads_run_during_training_and_may_close_its_treebank():
    treebank, started, closed = tw.Treebank.load(TRAIN), threading.Event(), threading.Event()
    threading.Thread(target=lambda: (started.wait(), treebank.close(), closed.set())).start()

    def progress(done):
        started.set()
        return not closed.is_set()

    with pytest.raises(tw.Cancelled):
        tw.Grammar.train(treebank, epochs=1000, progress=progress)


def test_an_exception_in_the_callback_comes_back():
    with pytest.raises(ZeroDivisionError):
        tw.Grammar.train(TRAIN, progress=lambda done: 1 / 0)
    parser = tw.Parser(progress=lambda done: parser.parse("a"))
    with pytest.raises(tw.UsageError, match="its own progress callback"):
        parser.parse_batch(["a"])
    assert parser.parse("a").words == ["a"]


def test_ctrl_c_cancels_training():
    script = f"""
import os, signal, threading, treewright
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
treewright.Grammar.train({str(TRAIN)!r}, epochs=1000, hidden=512)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert run.returncode == -signal.SIGINT and "ignored" not in run.stderr


def test_a_closed_handle_raises(village):
    grammar = tw.Grammar.from_bytes(village.to_bytes())
    with grammar, tw.Parser(grammar) as parser, parser.parse("Hello") as tree, tw.Treebank([tree]) as treebank:
        assert tree.words == ["Hello"] and len(treebank + treebank) == 2
    for use in (
        grammar.to_bytes,
        lambda: tw.Parser(grammar),
        lambda: parser.parse("a"),
        lambda: tree.words,
        treebank.write,
    ):
        with pytest.raises(tw.ClosedError):
            use()


@pytest.mark.parametrize(
    ("kind", "words", "work"),
    [
        (tw.UsageError, "did you mean `effort`", lambda: tw.Parser(efort="fast")),
        (tw.UsageError, "NUL", lambda: tw.Grammar.load("a\0b")),
        (tw.UsageError, "not a position", lambda: tw.Parser().parse(tw.Sentence(["a"], required=[(0, 2**64 + 1)]))),
        (tw.FileError, "missing.mrg: ", lambda: tw.Treebank.load("missing.mrg")),
        (tw.InputError, "line 2: ", lambda: tw.Treebank.read("\n(S")),
        (tw.InputError, "UTF-8", lambda: tw.Parser().parse(b"caf\xe9")),
        (tw.ModelError, "not a treewright model", lambda: tw.Grammar.from_bytes(b"")),
        (tw.LimitError, "line 2: ", lambda: tw.Parser(max_words=1).parse_batch(["a", "a b"])),
        (tw.LimitError, "line 1: ", lambda: tw.Parser(max_words=1).parse_document("a b")),
        (UnicodeError, "surrogate", lambda: tw.Parser().parse("\ud800")),
        (IndexError, "range", lambda: tw.Treebank()[0]),
        (TypeError, "expected a Grammar", lambda: tw.Parser(tw.Treebank())),
        (TypeError, "expected a Tree", lambda: tw.Parser().log_probability(None)),
        (TypeError, "NoneType", lambda: tw.Parser().parse(None)),
        (TypeError, "list of sentences", lambda: tw.Parser().parse_batch("one string")),
        (TypeError, "pickled or copied", lambda: copy.deepcopy(tw.Treebank())),
    ],
)
def test_misuse_raises(kind, words, work):
    with pytest.raises(kind, match=words):
        work()


def test_skipped_sentences_are_counted():
    treebank = tw.Treebank.read("(S (N a)\n(S (N b))", skip_invalid=True)
    assert (len(treebank), treebank.skipped) == (1, 1)


def test_bounds():
    bound = tw.Bound(TRAIN, max_length=10)
    assert bound.figures == json.loads(command_line("bound", TRAIN, "--max-length", "10", "--json"))
    assert str(bound) == command_line("bound", TRAIN, "--max-length", "10")
    scored = tw.score(tw.Treebank.load(TRAIN), bound.treebank, unlabelled=True, max_length=10)
    assert scored.f1 == bound.figures["best_f1"]
    assert bound.strings.startswith("DT NN\t")
    assert len(ElementTree.fromstring(tw.Bound.plot(TRAIN)).findall("{*}polyline")) == 2
    assert not tw.Bound(TRAIN, progress=lambda done: False).figures["f1_proven"]
