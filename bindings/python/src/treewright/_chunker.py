"""Chunkers."""

import ctypes
import json
from collections.abc import Sequence

from ._chunks import Chunks
from ._model import Model
from ._native import Pointer, StrPath, answer_document, answer_file, fetch, library, name, sized
from ._options import Progress, native, watched
from ._score import Score, as_score
from ._treebank import Treebank, Trees, as_treebank


class Chunker(Model):
    """A trained chunker or other shallow parser. It never changes, threads may share it, and it pickles."""

    _kind = "tw_chunker"

    @classmethod
    def train(cls, treebank: Trees, *, progress: Progress | None = None, **options: object) -> "Chunker":
        """Learns from columns or trees, or the path of some. Ctrl-C cancels it."""
        with watched(options, progress) as settings:
            return cls._from(library.tw_chunker_train, as_treebank(treebank, options), settings)

    @staticmethod
    def compare(
        train: Trees, test: Trees | None = None, *, progress: Progress | None = None, **options: object
    ) -> tuple[Score, str]:
        """The figures of the learners that `members` names, and an SVG plot of their accuracy against their time."""
        figures = ctypes.c_void_p()
        with watched(options, progress) as settings:
            treebanks = (None if own is None else as_treebank(own, options) for own in (train, test))
            plot = fetch(library.tw_chunker_compare, *treebanks, settings, ctypes.byref(figures))
            return as_score(Pointer(figures.value, library.tw_score_free)), plot.decode()

    def rules(self) -> str:
        """The rules that it learned, for a person to read."""
        return fetch(library.tw_chunker_rules, self._pointer).decode()

    def tag(self, sentence: str | Sequence[str], tags: Sequence[str] = (), **options: object) -> Chunks:
        """Chunks a list of words with any parts of speech, or text as `input` says, by default columns."""
        if not isinstance(sentence, str):
            sentence, options = json.dumps({"tokens": list(sentence), "tags": list(tags)}), {**options, "input": "json"}
        elif tags:
            raise TypeError("tags go with a list of words")
        arguments = self._pointer, *sized(sentence), native(options) if options else None
        return Chunks._from(library.tw_chunker_tag, *arguments)

    def tag_treebank(self, treebank: Trees, *, progress: Progress | None = None, **options: object) -> Treebank:
        """Adds its guesses to every sentence of a treebank as a last column, on `threads` threads."""
        with watched(options, progress) as settings:
            arguments = self._pointer, as_treebank(treebank, options), settings
            return Treebank._from(library.tw_chunker_tag_treebank, *arguments)

    def tag_document(
        self, text: str | bytes, *, strict: bool = True, progress: Progress | None = None, **options: object
    ) -> str:
        """What ``treewright chunk tag`` writes for this input. A refusal raises if `strict`."""
        with watched(options, progress) as settings:
            return answer_document(library.tw_chunker_tag_memory, self._pointer, *sized(text), settings, strict=strict)

    def tag_file(
        self,
        source: StrPath,
        target: StrPath,
        *,
        strict: bool = True,
        progress: Progress | None = None,
        **options: object,
    ) -> int:
        """The same, from one file to another in constant memory. Returns how many sentences were refused."""
        with watched(options, progress) as settings:
            arguments = self._pointer, name(source), name(target), settings
            return answer_file(library.tw_chunker_tag_file, *arguments, strict=strict)
