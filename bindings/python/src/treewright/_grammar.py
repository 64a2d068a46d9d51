"""Grammars."""

import ctypes
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

from ._corpus import Sentences, as_corpus
from ._model import Model
from ._native import Pointer, call, fetch, library, name
from ._options import Progress, native, watched
from ._treebank import Treebank, Trees, as_treebank

Rule = tuple[str, Sequence[str]] | tuple[str, Sequence[str], float]
"""The left side, the right side and perhaps a probability."""


class Grammar(Model):
    """A trained model or a written grammar. It never changes, threads may share it, and it pickles."""

    _kind = "tw_grammar"

    @classmethod
    def train(
        cls, treebank: Trees, *, dev: Trees | None = None, progress: Progress | None = None, **options: object
    ) -> "Grammar":
        """Learns a grammar from a treebank, a path or trees. Ctrl-C cancels it.

        Dependencies among the trees are converted and learned from too.
        `dev` trees choose the number of rounds. `progress` hears what share is done, and may return
        False to cancel. Cancelling during ``search_states=True`` ends only the search, and gives the
        best grammar so far.
        """
        trees, judges = as_treebank(treebank, options), None if dev is None else as_treebank(dev, options)
        with watched(options, progress) as settings:
            return cls._from(library.tw_grammar_train_with_dev, trees, judges, settings)

    @classmethod
    def builtin(cls, language: str = "english") -> "Grammar":
        """The model built into the library. Its parsers take raw text."""
        return cls._from(library.tw_grammar_builtin, name(language))

    @classmethod
    def from_text(cls, text: str, **options: object) -> "Grammar":
        """A written grammar, in NLTK's notation."""
        return cls.from_bytes(text.encode(), **options)

    @classmethod
    def from_rules(cls, rules: Iterable[Rule], **options: object) -> "Grammar":
        """A written grammar of rules such as ``("VP", ["V", "'up'"], 0.2)``. The first names the start symbol."""
        held = Pointer(library.tw_rules_new(), library.tw_rules_free)
        for left, right, *probability in rules:
            if isinstance(right, str):
                raise TypeError("a right side is a list of symbols, not one string")
            symbols = (ctypes.c_char_p * len(right))(*map(name, right))
            call(library.tw_rules_add, held, name(left), symbols, len(right), *(probability or [math.nan]))
        return cls._from(library.tw_grammar_from_rules, held, native(options))

    @classmethod
    def extract(cls, treebank: Trees, **options: object) -> "Grammar":
        """The written grammar of a treebank's own rules, with their relative frequencies."""
        return cls._from(library.tw_grammar_extract, as_treebank(treebank, options), native(options))

    @classmethod
    def induce(cls, sentences: Sentences, *, progress: Progress | None = None, **options: object) -> "Grammar":
        """Learns a written grammar from a corpus, a path or sentences. Ctrl-C cancels it."""
        with watched(options, progress) as settings:
            return cls._from(library.tw_grammar_induce, as_corpus(sentences, options), settings)

    def convert(self, dependencies: Trees, *, progress: Progress | None = None, **options: object) -> Treebank:
        """A treebank in which each sentence that has only dependencies also has a tree and a confidence."""
        source = as_treebank(dependencies, options)
        with watched(options, progress) as settings:
            return Treebank._from(library.tw_grammar_convert, self._pointer, source, settings)

    def reestimate(self, sentences: Sentences, *, progress: Progress | None = None, **options: object) -> "Grammar":
        """A copy of a written grammar, with its probabilities fitted to sentences by inside-outside."""
        with watched(options, progress) as settings:
            return self._from(library.tw_grammar_reestimate, self._pointer, as_corpus(sentences, options), settings)

    def specialise(self, treebank: Trees, *, progress: Progress | None = None, **options: object) -> "Grammar":
        """A written grammar made less ambiguous for the domain of some trees. It falls back on this one."""
        with watched(options, progress) as settings:
            return self._from(library.tw_grammar_specialise, self._pointer, as_treebank(treebank, options), settings)

    def and_or(self) -> "Grammar":
        """A copy of a written grammar in AND-OR form."""
        return self._from(library.tw_grammar_and_or, self._pointer)

    def sample(self, number: int, *, progress: Progress | None = None, **options: object) -> list[str]:
        """Random sentences of a written grammar."""
        with watched({**options, "number": number}, progress) as settings:
            return fetch(library.tw_grammar_sample, self._pointer, settings).decode().split("\n")[:-1]

    def judge(
        self,
        target: "Grammar | None" = None,
        *,
        held_out: Sentences | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> dict[str, Any]:
        """A written grammar's precision and recall against a target, and its likelihood of held-out sentences."""
        other = None if target is None else Grammar._pointer_of(target)
        corpus = None if held_out is None else as_corpus(held_out, options)
        with watched(options, progress) as settings:
            return dict(json.loads(fetch(library.tw_grammar_judge, self._pointer, other, corpus, settings)))
