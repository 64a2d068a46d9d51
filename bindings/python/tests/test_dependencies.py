import pickle
from pathlib import Path
from xml.etree import ElementTree

import conllu
import pytest
import treewright as tw

EXAMPLES = Path(__file__).parents[3] / "examples"
TRAIN, DEV = EXAMPLES / "village.conllu", EXAMPLES / "village-dev.conllu"
SMALL = {"hidden": 32, "epochs": 24}


@pytest.fixture(scope="module")
def parser():
    return tw.DependencyParser.train(TRAIN, **SMALL)


def test_parsing_and_scoring(parser, tmp_path):
    parsed = pickle.loads(pickle.dumps(parser)).parse_treebank(DEV, threads=2)
    assert tw.score(DEV, parsed).las > 95
    parser.parse_file(DEV, tmp_path / "out.conllu")
    assert parser.parse_document(DEV.read_text()) == parsed.write() == (tmp_path / "out.conllu").read_text()
    assert ElementTree.fromstring(parsed.draw(svg=True)).tag.endswith("svg")
    with pytest.raises(tw.InputError):
        parser.parse_document("not CoNLL-U")


def test_the_conllu_package_reads_what_we_write(parser):
    words = ["Ada", "found", "10 000", "#", "a\tb", "."]
    sentence = parser.parse(words, posteriors=True)
    [theirs] = conllu.parse(str(sentence))
    assert [(word["form"], word["upos"], word["head"]) for word in theirs] == [
        (word.form, word.upos, word.head) for word in sentence
    ]
    assert [word.form for word in sentence] == [word.replace("\t", " ") for word in words]
    assert sum(sentence.probability(0, head) for head in range(7)) == pytest.approx(1)


def test_adapting_and_projecting():
    target = tw.Treebank.read(tw.Treebank.load(DEV).write(restyle="prepositions"))
    _, rewritten = tw.DependencyParser.adapt(TRAIN, target, **SMALL)
    # The target trees have no possessive, so nothing shows what becomes of that `case`.
    labels = {word.deprel for sentence in rewritten.dependencies() for word in sentence if word.form != "'s"}
    assert "pobj" in labels and "case" not in labels
    projected_parser, projected = tw.DependencyParser.project(DEV, DEV, **SMALL)
    assert tw.score(DEV, projected).uas > 95
    assert projected_parser.describe()["kind"] == "dependency-parser"
