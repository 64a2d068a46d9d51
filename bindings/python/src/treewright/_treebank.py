"""Treebanks."""

import ctypes
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ._chunks import Chunks
from ._dependencies import Dependencies
from ._native import Handle, Pointer, StrPath, call, fetch, library, listed, name, sized
from ._options import Progress, native, watched
from ._tree import Tree


class Treebank(Handle):
    """Trees, dependencies or chunks, each with its weight in training. It never changes; ``a + b`` joins two."""

    _kind = "tw_treebank"

    def __init__(self, trees: Iterable[Tree] = (), weight: float = 1.0) -> None:
        """A treebank of these trees."""
        held = Pointer(library.tw_treebank_new(), library.tw_treebank_free)
        for tree in trees:
            call(library.tw_treebank_add, held, Tree._pointer_of(tree), float(weight))
        self._held = held

    @classmethod
    def load(cls, path: StrPath, **options: object) -> "Treebank":
        """Reads the bracketed trees, CoNLL-U or columns of a file or folder."""
        return cls._from(library.tw_treebank_load, name(path), native(options))

    @classmethod
    def read(cls, text: str | bytes, **options: object) -> "Treebank":
        """Reads bracketed trees, CoNLL-U or columns from memory."""
        return cls._from(library.tw_treebank_load_memory, *sized(text), native(options))

    @classmethod
    def combine(
        cls,
        systems: "Sequence[Trees]",
        held_out: "Sequence[Trees]" = (),
        *,
        progress: Progress | None = None,
        **options: object,
    ) -> "Treebank":
        """Combines systems' chunks by `voting`. `held_out` has each one's guesses elsewhere, after gold tags."""
        outputs, trials = ([as_treebank(own, options) for own in part] for part in (systems, held_out))
        with watched(options, progress) as settings:
            return cls._from(library.tw_treebank_combine, *listed(outputs), *listed(trials), settings)

    @property
    def skipped(self) -> int:
        """How many invalid sentences were passed over under `skip_invalid`."""
        return int(library.tw_treebank_skipped(self._pointer))

    def save(self, path: StrPath, **options: object) -> None:
        """Writes its sentences in the form that `to` names."""
        call(library.tw_treebank_save, self._pointer, name(path), native(options))

    def write(self, **options: object) -> str:
        """What `save` would write."""
        return fetch(library.tw_treebank_save_memory, self._pointer, native(options)).decode()

    def draw(self, **options: object) -> str:
        """A picture of all its trees: terminal text or, with ``svg=True``, an SVG document."""
        return fetch(library.tw_treebank_draw, self._pointer, native(options)).decode()

    def describe(self) -> dict[str, Any]:
        """Its sizes."""
        return dict(json.loads(fetch(library.tw_treebank_describe, self._pointer)))

    def dependencies(self) -> Iterator[Dependencies]:
        """Its sentences as dependencies."""
        get = library.tw_treebank_get_dependencies
        return (Dependencies._from(get, self._pointer, index) for index in range(len(self)))

    def chunks(self, **options: object) -> Iterator[Chunks]:
        """Its sentences as chunks. A tree gives what `task` names."""
        get, settings = library.tw_treebank_get_chunks, native(options)
        return (Chunks._from(get, self._pointer, index, settings) for index in range(len(self)))

    def confidence(self, index: int) -> float:
        """The share of a converted sentence's heads that its tree agrees with."""
        value = ctypes.c_double()
        call(library.tw_treebank_confidence, self._pointer, range(len(self))[index], ctypes.byref(value))
        return value.value

    def learn_heads(self, dependencies: "Treebank | StrPath") -> str:
        """The text of a head table that takes these trees to the dependencies of the same sentences."""
        return fetch(library.tw_treebank_learn_heads, self._pointer, as_treebank(dependencies, {})).decode()

    def __len__(self) -> int:
        return int(library.tw_treebank_size(self._pointer))

    def __getitem__(self, index: int) -> Tree:
        index = range(len(self))[index]
        return Tree._from(library.tw_treebank_get_tree, self._pointer, index)

    def __iter__(self) -> Iterator[Tree]:
        return (self[index] for index in range(len(self)))

    def __add__(self, other: "Treebank") -> "Treebank":
        joined = Treebank()
        for part in (self, other):
            call(library.tw_treebank_append, joined._pointer, Treebank._pointer_of(part))
        return joined


Trees = Treebank | StrPath | Iterable[Tree]
"""A treebank, the path of one, or its trees."""


def as_treebank(trees: Trees, options: dict[str, object]) -> Pointer:
    if isinstance(trees, str | os.PathLike):
        return Treebank.load(trees, **options)._pointer
    return (trees if isinstance(trees, Treebank) else Treebank(trees))._pointer
