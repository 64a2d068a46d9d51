"""Grammars."""

import json
from typing import Any

from ._native import Handle, StrPath, call, create, fetch, library, name, sized
from ._options import Progress, Relay, native
from ._treebank import Trees, as_treebank


class Grammar(Handle):
    """A trained model. It never changes, threads may share it, and it pickles."""

    def __init__(self) -> None:
        raise TypeError("use Grammar.train, Grammar.load, Grammar.from_bytes or Grammar.builtin")

    @classmethod
    def _from(cls, function: object, *arguments: object) -> "Grammar":
        return cls._holding(create(library.tw_grammar_free, function, *arguments))

    @classmethod
    def train(
        cls, treebank: Trees, *, dev: Trees | None = None, progress: Progress | None = None, **options: object
    ) -> "Grammar":
        """Learns a grammar from a treebank, a path or trees. Ctrl-C cancels it.

        `dev` trees choose the number of rounds. `progress` hears what share is done, and may return
        False to cancel. Cancelling during ``search_states=True`` ends only the search, and gives the
        best grammar so far.
        """
        settings = native(options)
        relay = Relay(settings, progress)
        trees, judges = as_treebank(treebank, options), None if dev is None else as_treebank(dev, options)
        with relay.listening():
            return cls._from(library.tw_grammar_train_with_dev, trees, judges, settings)

    @classmethod
    def builtin(cls, language: str = "english") -> "Grammar":
        """The model built into the library. Its parsers take raw text."""
        return cls._from(library.tw_grammar_builtin, name(language))

    @classmethod
    def load(cls, path: StrPath, **options: object) -> "Grammar":
        """Reads and checks a model file."""
        return cls._from(library.tw_grammar_load, name(path), native(options))

    @classmethod
    def from_bytes(cls, data: bytes, **options: object) -> "Grammar":
        """Reads and checks the bytes of a model file."""
        return cls._from(library.tw_grammar_load_memory, *sized(data), native(options))

    def save(self, path: StrPath) -> None:
        """Writes a model file, whole or not at all."""
        call(library.tw_grammar_save, self._pointer, name(path))

    def to_bytes(self) -> bytes:
        """The bytes of its model file."""
        return fetch(library.tw_grammar_save_memory, self._pointer)

    def describe(self) -> dict[str, Any]:
        """Its sizes, and the options that made it."""
        return dict(json.loads(fetch(library.tw_grammar_describe, self._pointer)))

    def __reduce__(self) -> tuple[object, ...]:
        return Grammar.from_bytes, (self.to_bytes(),)
