"""Plain sentences."""

import json
import os
from collections.abc import Iterable, Sequence

from ._native import Handle, Pointer, StrPath, create, fetch, library, name, sized
from ._options import Progress, native, watched


class Corpus(Handle):
    """Plain sentences to learn from or to test on. It never changes."""

    _kind = "tw_corpus"

    def __init__(self, sentences: Iterable[str | Sequence[str]], **options: object) -> None:
        """Each sentence is a list of words, or text in the form that `input` names. They must all be alike."""
        items = list(sentences)
        lines = [item.replace("\n", " ") for item in items if isinstance(item, str)]
        if not lines:
            lines, options = [json.dumps({"tokens": list(words)}) for words in items], {**options, "input": "json"}
        if len(lines) < len(items):
            raise TypeError("sentences must be all strings or all lists of words")
        text = sized("\n".join(lines))
        self._held = create(library.tw_corpus_free, library.tw_corpus_load_memory, *text, native(options))

    @classmethod
    def load(cls, path: StrPath, **options: object) -> "Corpus":
        """Reads a file with one sentence a line."""
        return cls._from(library.tw_corpus_load, name(path), native(options))

    @property
    def skipped(self) -> int:
        """How many invalid sentences were passed over under `skip_invalid`."""
        return int(library.tw_corpus_skipped(self._pointer))

    def learn_classes(self, *, progress: Progress | None = None, **options: object) -> str:
        """Learns word classes, and gives the text of the file that the option `word_classes` reads."""
        with watched(options, progress) as settings:
            return fetch(library.tw_corpus_learn_classes, self._pointer, settings).decode()

    def __len__(self) -> int:
        return int(library.tw_corpus_size(self._pointer))


Sentences = Corpus | StrPath | Iterable[str | Sequence[str]]
"""A corpus, the path of one, or its sentences."""


def as_corpus(sentences: Sentences, options: dict[str, object]) -> Pointer:
    if isinstance(sentences, str | os.PathLike):
        return Corpus.load(sentences, **options)._pointer
    return (sentences if isinstance(sentences, Corpus) else Corpus(sentences, **options))._pointer
