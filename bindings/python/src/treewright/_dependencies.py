"""Dependency trees."""

import ctypes
import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ._native import NONE, Handle, library, size


class Word(NamedTuple):
    """The columns of CoNLL-U. `head` is 0 for the root, 1 for the first word, and None where there is none."""

    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None
    deprel: str
    deps: str
    misc: str


class Dependencies(Handle):
    """One sentence with its tags, heads and relations. ``str`` gives its CoNLL-U, and iterating gives its words."""

    def __init__(self) -> None:
        raise TypeError("use DependencyParser.parse or Treebank.dependencies")

    @cached_property
    def words(self) -> list[Word]:
        """The words, without multiword ranges and empty nodes."""
        held, length = self._pointer, ctypes.c_size_t()

        def word(index: int) -> Word:
            starts = (library.tw_dependencies_column(held, index, column, ctypes.byref(length)) for column in range(10))
            _, form, lemma, upos, xpos, feats, _, deprel, deps, misc = (
                ctypes.string_at(start, length.value).decode() for start in starts
            )
            head = library.tw_dependencies_head(held, index)
            return Word(index + 1, form, lemma, upos, xpos, feats, None if head == NONE else head, deprel, deps, misc)

        return [word(index) for index in range(library.tw_dependencies_word_count(held))]

    def probability(self, index: int, head: int) -> float | None:
        """The probability that ``words[index]`` has this head, if it was parsed with ``posteriors=True``."""
        value: float = library.tw_dependencies_probability(self._pointer, size(index), size(head))
        return None if math.isnan(value) else value

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __str__(self) -> str:
        text: bytes = library.tw_dependencies_conllu(self._pointer)
        return text.decode()
