from pathlib import Path

import conllu
import pytest
import treewright as tw

EXAMPLES = Path(__file__).parents[3] / "examples"
TREES, ARCS = EXAMPLES / "village-dev.mrg", EXAMPLES / "village-dev.conllu"


def test_conversion_beats_parsing():
    grammar = tw.Grammar.train(list(tw.Treebank.load(EXAMPLES / "village.mrg"))[:20])
    converted = grammar.convert(ARCS)
    found = tw.score(iter(tw.Treebank.load(TREES)), converted, against=grammar.convert(ARCS, interpolation=1))
    assert found.low <= found.difference <= found.high
    assert found.difference > 0
    assert 0 <= converted.confidence(-1) <= 1
    with pytest.raises(tw.UsageError, match="converted"):
        tw.Treebank.load(TREES).confidence(0)


def test_a_learned_table_writes_conllu(tmp_path):
    trees = tw.Treebank.load(TREES)
    (tmp_path / "heads").write_text(trees.learn_heads(ARCS))
    text = trees.write(to="conllu", heads=tmp_path / "heads")
    assert all(sentence.to_tree().token["deprel"] == "root" for sentence in conllu.parse(text))
    assert tw.score(ARCS, tw.Treebank.read(text)).las > 90
