"""Dependency parsers."""

import ctypes
import json
from collections.abc import Sequence

from ._dependencies import Dependencies
from ._model import Model
from ._native import Pointer, StrPath, answer_document, answer_file, create, library, name, sized
from ._options import Progress, native, watched
from ._treebank import Treebank, Trees, as_treebank


class DependencyParser(Model):
    """A trained tagger and dependency parser. It never changes, threads may share it, and it pickles."""

    _kind = "tw_dependency_parser"

    @classmethod
    def _with_treebank(cls, function: object, *arguments: object) -> tuple["DependencyParser", Treebank]:
        model = ctypes.c_void_p()
        treebank = create(library.tw_treebank_free, function, *arguments, ctypes.byref(model))
        return cls._holding(Pointer(model.value, library.tw_dependency_parser_free)), Treebank._holding(treebank)

    @classmethod
    def train(cls, treebank: Trees, *, progress: Progress | None = None, **options: object) -> "DependencyParser":
        """Learns from a treebank of dependencies, or the path of one. Ctrl-C cancels it."""
        with watched(options, progress) as settings:
            return cls._from(library.tw_dependency_parser_train, as_treebank(treebank, options), settings)

    @classmethod
    def adapt(
        cls, source: Trees, target: Trees, *, progress: Progress | None = None, **options: object
    ) -> tuple["DependencyParser", Treebank]:
        """A parser for the style of a few `target` trees, and the large `source` treebank rewritten in it."""
        with watched(options, progress) as settings:
            treebanks = (as_treebank(trees, options) for trees in (source, target))
            return cls._with_treebank(library.tw_dependency_parser_adapt, *treebanks, settings)

    @classmethod
    def project(
        cls,
        source: Trees,
        translations: Trees,
        *,
        trees: Trees | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> tuple["DependencyParser", Treebank]:
        """A parser for the language of `translations`, and those with their projected trees.

        `source` has the parsed originals, and `trees` any trees that there are in the target language.
        """
        with watched(options, progress) as settings:
            treebanks = (None if own is None else as_treebank(own, options) for own in (source, translations, trees))
            return cls._with_treebank(library.tw_dependency_parser_project, *treebanks, settings)

    def parse(self, sentence: str | Sequence[str], **options: object) -> Dependencies:
        """Parses a list of words, or text in the form that `input` names, by default CoNLL-U."""
        if not isinstance(sentence, str):
            sentence, options = json.dumps({"tokens": list(sentence)}), {**options, "input": "json"}
        arguments = self._pointer, *sized(sentence), native(options)
        return Dependencies._from(library.tw_dependency_parser_parse, *arguments)

    def parse_treebank(self, treebank: Trees, *, progress: Progress | None = None, **options: object) -> Treebank:
        """Parses every sentence of a treebank, on `threads` threads."""
        with watched(options, progress) as settings:
            arguments = self._pointer, as_treebank(treebank, options), settings
            return Treebank._from(library.tw_dependency_parser_parse_treebank, *arguments)

    def parse_document(
        self, text: str | bytes, *, strict: bool = True, progress: Progress | None = None, **options: object
    ) -> str:
        """What ``treewright deps parse`` writes for this input. A refusal raises if `strict`."""
        with watched(options, progress) as settings:
            return answer_document(
                library.tw_dependency_parser_parse_memory, self._pointer, *sized(text), settings, strict=strict
            )

    def parse_file(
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
            return answer_file(library.tw_dependency_parser_parse_file, *arguments, strict=strict)
