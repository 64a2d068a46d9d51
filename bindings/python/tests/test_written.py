import math
import pickle
from pathlib import Path

import nltk
import pytest
import treewright as tw

PROJECT = Path(__file__).parents[3]
SHAPES = PROJECT / "examples/shapes.pcfg"


def test_trees_and_probabilities_are_those_of_nltk():
    ours, theirs = tw.Grammar.load(SHAPES), nltk.InsideChartParser(nltk.PCFG.fromstring(SHAPES.read_text()))
    parser = tw.Parser(ours, kbest=1000, count=True, probability=True)
    for sentence in ours.sample(40, max_words=14):
        expected = {tree.pformat(margin=10**6): tree.prob() for tree in theirs.parse(sentence.split())}
        analysis = parser.analyse(sentence)
        assert {str(tree): math.exp(tree.log_probability) for tree in analysis.trees} == pytest.approx(
            expected, rel=1e-9, abs=0
        )
        assert analysis.count == len(expected)
        assert analysis.log_probability == pytest.approx(math.log(sum(expected.values())))


def test_nltk_reads_what_we_write_and_so_do_we():
    names = ["PRP$", "-LRB-", ",", "''", "a b", "_x41_", "A->B", "नाम", "%start", "#", "x\\", "'\"", "[1]", "|", "a\nb"]
    rules = [("S", [name, f"'{name}'"], 1e-9 + index) for index, name in enumerate(names)]
    grammar = tw.Grammar.from_rules(rules + [(name, [], 1) for name in names], normalise=True)
    text = grammar.to_bytes().decode()
    assert len(nltk.PCFG.fromstring(text).productions()) == 2 * len(names)
    parser = tw.Parser(tw.Grammar.from_text(text))
    for name in names:
        assert [(node.label, node.word) for node in parser.parse([name])] == [("S", None), (name, None), ("", name)]


def test_trees_in_a_grammars_own_rules_convert_and_pickle():
    text = (PROJECT / "tests/cases/grammar-empty-productions.cfg").read_text()
    parser = tw.Parser(pickle.loads(pickle.dumps(tw.Grammar.from_text(text))))
    tree = parser.parse("birds sing")
    assert set(tree.to_nltk().productions()) <= set(nltk.CFG.fromstring(text).productions())
    assert str(pickle.loads(pickle.dumps(tree))) == "(S (NP (Det) (Adj) (Adj) (N birds)) (VP sing (Adv)))"
    rejected = parser.parse("birds fly")
    assert (str(rejected), rejected.outcome) == ("(())", "rejected")
    assert "`fly`" in rejected.reason


def test_counts_are_whole_numbers_or_infinite():
    def count(text, words):
        return tw.Parser(tw.Grammar.from_text(text), count=True).analyse(["a"] * words).count

    assert count("S -> S S | 'a'", 101) == math.comb(200, 100) // 101
    assert count("S -> S | 'a'", 1) == math.inf


def test_inducing_and_judging():
    target = tw.Grammar.load(SHAPES)
    sentences = target.sample(200)
    learned = tw.Grammar.induce(sentences, threads=2)
    assert tw.Grammar.induce([line.split() for line in sentences], threads=2).to_bytes() == learned.to_bytes()
    figures = learned.reestimate(sentences).and_or().judge(target, held_out=tw.Corpus(target.sample(50, seed=2)))
    assert (figures["f1"], figures["parsed"]) == (100, 50)
    with pytest.raises(tw.Cancelled):
        tw.Grammar.induce(sentences, progress=lambda done: done < 0.1)
    assert tw.Grammar.extract([tw.Tree("(S (N owls) (V hunt))")], terminals="tags").sample(1) == ["N V"]
