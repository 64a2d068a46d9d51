"""Parsers."""

import ctypes
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ._errors import Error, UsageError
from ._grammar import Grammar
from ._native import (
    Handle,
    Pointer,
    StrPath,
    answer_document,
    answer_file,
    call,
    create,
    exception,
    library,
    listed,
    name,
    number,
    sized,
)
from ._options import Progress, Relay, native
from ._sentence import Sentence
from ._tree import Tree

Input = str | Sequence[str] | Sentence
"""Text in the form that the `input` option names, a list of words, or a `Sentence`."""


class Span(NamedTuple):
    """The posterior probability of a phrase."""

    start: int
    end: int
    label: str
    probability: float


@dataclass(frozen=True)
class Analysis:
    """The full answer for one sentence."""

    trees: list[Tree]
    """Best first; as many as `kbest` asks for."""
    spans: list[Span]
    """With ``posteriors=True``."""
    error: Error | None
    """Why a sentence of a batch was refused."""
    count: int | float | None
    """With ``count=True``, the number of trees: a whole number, or ``math.inf``."""
    log_probability: float | None
    """With ``probability=True``, the natural log of the sentence's probability."""


def _analysis(result: Pointer) -> Analysis:
    trees = [library.tw_analysis_tree(result, rank) for rank in range(library.tw_analysis_tree_count(result))]
    start, end, probability = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_double()
    spans: list[Span] = []
    parts = ctypes.byref(start), ctypes.byref(end), ctypes.byref(probability)
    while label := library.tw_analysis_span(result, len(spans), *parts):
        spans.append(Span(start.value, end.value, label.decode(), probability.value))
    error, digits = library.tw_analysis_error(result), library.tw_analysis_count(result)
    # `int` refuses to read very many digits from a string, but not from a Decimal.
    count = None if digits is None else math.inf if digits == b"inf" else int(Decimal(digits.decode()))
    log = library.tw_analysis_log_probability(result)
    held = [Tree._holding(Pointer(tree, None, result)) for tree in trees]
    return Analysis(held, spans, error and exception(error), count, number(log))


class Parser(Handle):
    """Parses with one grammar. Threads that share a parser take turns, so give each its own."""

    _kind = "tw_parser"

    def __init__(self, grammar: Grammar | None = None, *, progress: Progress | None = None, **options: object) -> None:
        """A parser for `grammar`, or for the built-in English model. `progress` hears about batches and files."""
        settings = native(options)
        self._relay, self._lock, self._in_long_call = Relay(settings, progress), threading.RLock(), False
        model = Grammar._pointer_of(Grammar.builtin() if grammar is None else grammar)
        self._held = create(library.tw_parser_free, library.tw_parser_new, model, settings)

    def parse(self, sentence: Input) -> Tree:
        """The best tree for one sentence."""
        if not isinstance(sentence, str | bytes):
            return self.analyse(sentence).trees[0]
        with self._lock:
            return Tree._from(library.tw_parser_parse, self._idle, *sized(sentence))

    def parse_batch(self, sentences: Iterable[Input]) -> list[Tree]:
        """The best tree for each sentence, on `threads` threads. A sentence that is refused raises."""
        items = _batch(sentences)
        texts = [item.encode() for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            analyses = self.analyse_batch(items)
            for error in (analysis.error for analysis in analyses if analysis.error):
                raise error
            return [analysis.trees[0] for analysis in analyses]
        count = len(texts)
        starts, lengths, trees = (ctypes.c_char_p * count)(), (ctypes.c_size_t * count)(), (ctypes.c_void_p * count)()
        starts[:], lengths[:] = list(texts), list(map(len, texts))
        with self._long_call() as parser:
            call(library.tw_parser_parse_batch, parser, starts, lengths, count, trees)
        return [Tree._holding(Pointer(tree, library.tw_tree_free)) for tree in trees]

    def analyse(self, sentence: Input) -> Analysis:
        """The k best trees and span posteriors of one sentence."""
        with self._lock:
            return _analysis(
                create(library.tw_analysis_free, library.tw_parser_analyse, self._idle, self._read(sentence))
            )

    def analyse_batch(self, sentences: Iterable[Input]) -> list[Analysis]:
        """The same for each sentence, on `threads` threads. One that passes a limit has its `error` set."""
        held = [self._read(sentence) for sentence in _batch(sentences)]
        results = (ctypes.c_void_p * len(held))()
        with self._long_call() as parser:
            call(library.tw_parser_analyse_batch, parser, *listed(held), results)
        return [_analysis(Pointer(result, library.tw_analysis_free)) for result in results]

    def parse_document(self, text: str | bytes, *, strict: bool = True) -> str:
        """What ``treewright parse`` writes for this input. A refusal raises if `strict`, or else gives ``(())``."""
        with self._long_call() as parser:
            return answer_document(library.tw_parser_parse_memory, parser, *sized(text), strict=strict)

    def parse_file(self, source: StrPath, target: StrPath, *, strict: bool = True) -> int:
        """The same, from one file to another in constant memory. Returns how many sentences were refused."""
        with self._long_call() as parser:
            return answer_file(library.tw_parser_parse_file, parser, name(source), name(target), strict=strict)

    def log_probability(self, tree: Tree) -> float | None:
        """The natural log of P(tree, words): minus infinity if the grammar lacks a rule, None if it defines none."""
        value = ctypes.c_double()
        with self._lock:
            call(library.tw_parser_log_probability, self._idle, Tree._pointer_of(tree), ctypes.byref(value))
        return number(value.value)

    def _read(self, sentence: Input) -> Pointer:
        if not isinstance(sentence, str):
            return (sentence if isinstance(sentence, Sentence) else Sentence(sentence))._native()
        with self._lock:
            return create(library.tw_sentence_free, library.tw_parser_read, self._idle, *sized(sentence))

    @property
    def _idle(self) -> Pointer:
        if self._in_long_call:
            raise UsageError("a parser cannot be used from its own progress callback")
        return self._pointer

    @contextmanager
    def _long_call(self) -> Iterator[Pointer]:
        with self._lock, self._relay.listening():
            parser = self._idle
            try:
                self._in_long_call = True
                yield parser
            finally:
                self._in_long_call = False


def _batch(sentences: Iterable[Input]) -> list[Input]:
    if isinstance(sentences, str):
        raise TypeError("a batch is a list of sentences, not one string")
    return list(sentences)
