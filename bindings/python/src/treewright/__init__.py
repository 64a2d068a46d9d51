"""Learns grammars and parsers, and runs them.

>>> import treewright
>>> print(treewright.Parser().parse("It rains."))
(ROOT (S (NP (PRP It)) (VP (VBZ rains)) (. .)))

Keyword options are the command line's flags, with ``_`` for ``-``; `option_help` lists them. Every call
releases the GIL. Objects free themselves, or at once with ``close()`` or a ``with`` block.
"""

from ._bound import Bound
from ._chunker import Chunker
from ._chunks import Chunk, Chunks
from ._corpus import Corpus
from ._dependencies import Dependencies, Word
from ._dependency_parser import DependencyParser
from ._errors import Cancelled, ClosedError, Error, FileError, InputError, LimitError, ModelError, UsageError
from ._functions import describe, split_sentences
from ._grammar import Grammar
from ._native import library as _library
from ._options import option_help
from ._parser import Analysis, Parser, Span
from ._phonotactics import Phonotactics, Verdict
from ._score import Score, score, score_guesses
from ._sentence import Sentence
from ._tree import Node, Tree
from ._treebank import Treebank

__version__: str = _library.tw_version().decode()

__all__ = [
    "Analysis",
    "Bound",
    "Cancelled",
    "Chunk",
    "Chunker",
    "Chunks",
    "ClosedError",
    "Corpus",
    "Dependencies",
    "DependencyParser",
    "Error",
    "FileError",
    "Grammar",
    "InputError",
    "LimitError",
    "ModelError",
    "Node",
    "Parser",
    "Phonotactics",
    "Score",
    "Sentence",
    "Span",
    "Tree",
    "Treebank",
    "UsageError",
    "Verdict",
    "Word",
    "describe",
    "option_help",
    "score",
    "score_guesses",
    "split_sentences",
]
