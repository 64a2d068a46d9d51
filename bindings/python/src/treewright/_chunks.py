"""Sentences with chunks."""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ._native import Handle, counted, library


class Chunk(NamedTuple):
    """The words from `start` up to, but without, `end`."""

    label: str
    start: int
    end: int


class Chunks(Handle):
    """One sentence with its chunks. ``str`` gives its columns, and iterating gives each chunk before any inside it."""

    _kind = "tw_chunks"

    def __init__(self) -> None:
        raise TypeError("use Chunker.tag or Treebank.chunks")

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        """The columns of each word. The last is its chunk tag."""
        held = self._pointer
        words, columns = range(library.tw_chunks_word_count(held)), range(library.tw_chunks_column_count(held))
        return [tuple(counted(library.tw_chunks_column, held, word, column) for column in columns) for word in words]

    @cached_property
    def words(self) -> list[str]:
        """The words."""
        return [row[0] for row in self.rows]

    def __iter__(self) -> Iterator[Chunk]:
        held, start, end = self._pointer, ctypes.c_size_t(), ctypes.c_size_t()
        for index in range(library.tw_chunks_span_count(held)):
            label = library.tw_chunks_span(held, index, ctypes.byref(start), ctypes.byref(end))
            yield Chunk(label.decode(), start.value, end.value)

    def __str__(self) -> str:
        text: bytes = library.tw_chunks_text(self._pointer)
        return text.decode()
