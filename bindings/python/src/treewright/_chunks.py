"""Sentences with chunks."""

import ctypes
import json
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ._native import Handle, library


class Chunk(NamedTuple):
    """The words from `start` up to, but without, `end`."""

    label: str
    start: int
    end: int


class Chunks(Handle):
    """One sentence with its chunks. ``str`` gives its columns, and iterating gives each chunk before any inside it."""

    def __init__(self) -> None:
        raise TypeError("use Chunker.tag or Treebank.chunks")

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        """The columns of each word. The last is its chunk tag."""
        held, length = self._pointer, ctypes.c_size_t()
        columns = range(library.tw_chunks_column_count(held))

        def row(word: int) -> tuple[str, ...]:
            starts = (library.tw_chunks_column(held, word, column, ctypes.byref(length)) for column in columns)
            return tuple(ctypes.string_at(start, length.value).decode() for start in starts)

        return [row(word) for word in range(library.tw_chunks_word_count(held))]

    @cached_property
    def _parts(self) -> tuple[list[str], list[Chunk]]:
        whole = json.loads(library.tw_chunks_json(self._pointer))
        return whole["words"], [Chunk(**chunk) for chunk in whole["chunks"]]

    @property
    def words(self) -> list[str]:
        """The words."""
        return self._parts[0]

    def __iter__(self) -> Iterator[Chunk]:
        return iter(self._parts[1])

    def __str__(self) -> str:
        text: bytes = library.tw_chunks_text(self._pointer)
        return text.decode()
