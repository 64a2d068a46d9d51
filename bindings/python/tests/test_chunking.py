import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest
import treewright as tw
from nltk.chunk import ChunkScore, conllstr2tree

EXAMPLES = Path(__file__).parents[3] / "examples"
TRAIN, DEV = EXAMPLES / "village.mrg", EXAMPLES / "village-dev.mrg"


def test_tagging_in_every_way(tmp_path):
    chunker = pickle.loads(pickle.dumps(tw.Chunker.train(TRAIN)))
    found = chunker.tag(["The", "old baker", "waited"], ["DT", "NN", "VBD"])
    assert list(found) == [("NP", 0, 2), ("VP", 2, 3)] and found.words[1] == "old baker"
    assert found.rows[1] == ("old baker", "NN", "I-NP") and str(found).split("\n")[1] == "old_baker NN I-NP"
    assert list(chunker.tag(["The", "baker", "waited"])) == list(chunker.tag("The DT\nbaker NN\nwaited VBD"))
    tw.Treebank.load(DEV).save(tmp_path / "gold.txt", to="chunks")
    assert chunker.tag_file(tmp_path / "gold.txt", tmp_path / "out.txt") == 0
    tagged = chunker.tag_treebank(tmp_path / "gold.txt", threads=2)
    assert tagged.write() == (tmp_path / "out.txt").read_text() and tw.score_guesses(tagged).f1 > 99
    with pytest.raises(tw.InputError, match="line 2: 1 column where the file has 2"):
        chunker.tag_document("a DT\nb\nc NN\n")


def test_scores_agree_with_nltk():
    gold, test = tw.Treebank.load(DEV), tw.Chunker.train(TRAIN, method="baseline").tag_treebank(DEV)
    theirs = ChunkScore()
    for pair in zip(gold.chunks(), test.chunks(), strict=True):
        theirs.score(*(conllstr2tree(str(own), chunk_types=None) for own in pair))
    ours = tw.score(gold, test)
    assert ours.f1 < 100
    assert (ours.precision, ours.recall) == pytest.approx((100 * theirs.precision(), 100 * theirs.recall()))


def test_combining_and_comparing():
    outputs = [tw.Chunker.train(TRAIN, method=method).tag_treebank(DEV) for method in ("baseline", "crf", "ib1")]
    assert tw.score(DEV, tw.Treebank.combine(outputs)).f1 > tw.score(DEV, outputs[0]).f1
    with pytest.raises(tw.UsageError, match="held-out"):
        tw.Treebank.combine(outputs, voting="tag-pair")
    score, plot = tw.Chunker.compare(TRAIN, DEV, members="baseline,crf:ioe2")
    assert score.figures["baseline"]["f1"] == tw.score(DEV, outputs[0]).f1
    assert "crf:ioe2" in list(ElementTree.fromstring(plot).itertext())
    assert "then B-NP" in tw.Chunker.train(TRAIN, method="allis").rules()


def test_words():
    words = tw.Corpus(["b a", "d a", "b o", "d o"])
    assert words.learn_classes(classes=2).split() == ["b", "C0", "a", "C1", "d", "C0", "o", "C1"]
    model = pickle.loads(pickle.dumps(tw.Phonotactics.train(words)))
    assert model.judge("b a") and not model.judge("a b") and model.judge("x").score == float("-inf")
    assert b"%fallback" in tw.Grammar.extract(TRAIN).specialise(TRAIN).to_bytes()
