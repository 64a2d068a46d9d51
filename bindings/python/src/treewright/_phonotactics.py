"""Phonotactics."""

import ctypes
from typing import NamedTuple

from ._corpus import Sentences, as_corpus
from ._model import Model
from ._native import call, library, sized
from ._options import Progress, native, watched


class Verdict(NamedTuple):
    """Whether a sequence is a possible word, and a score that is higher for likelier ones. It is true if accepted."""

    accepted: bool
    score: float

    def __bool__(self) -> bool:
        return self.accepted


class Phonotactics(Model):
    """What tells possible words from other sequences. It never changes, threads may share it, and it pickles."""

    _kind = "tw_phonotactics"

    @classmethod
    def train(cls, words: Sentences, *, progress: Progress | None = None, **options: object) -> "Phonotactics":
        """Learns from words, each a list of symbols or text with spaces between them, or from the path of some."""
        with watched(options, progress) as settings:
            return cls._from(library.tw_phonotactics_train, as_corpus(words, options), settings)

    def judge(self, word: str, **options: object) -> Verdict:
        """Judges some symbols with spaces between them."""
        score, accepted = ctypes.c_double(), ctypes.c_int()
        results = ctypes.byref(accepted), ctypes.byref(score)
        call(library.tw_phonotactics_judge, self._pointer, *sized(word), native(options), *results)
        return Verdict(bool(accepted.value), score.value)
