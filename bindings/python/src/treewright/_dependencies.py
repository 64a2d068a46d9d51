"""Dependency trees."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ._native import NONE, Handle, counted, library, number, size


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

    _kind = "tw_dependencies"

    def __init__(self) -> None:
        raise TypeError("use DependencyParser.parse or Treebank.dependencies")

    @cached_property
    def words(self) -> list[Word]:
        """The words, without multiword ranges and empty nodes."""
        held = self._pointer

        def word(index: int) -> Word:
            _, form, lemma, upos, xpos, feats, _, deprel, deps, misc = (
                counted(library.tw_dependencies_column, held, index, column) for column in range(10)
            )
            head = library.tw_dependencies_head(held, index)
            return Word(index + 1, form, lemma, upos, xpos, feats, None if head == NONE else head, deprel, deps, misc)

        return [word(index) for index in range(library.tw_dependencies_word_count(held))]

    def probability(self, index: int, head: int) -> float | None:
        """The probability that ``words[index]`` has this head, if it was parsed with ``posteriors=True``."""
        return number(library.tw_dependencies_probability(self._pointer, size(index), size(head)))

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __str__(self) -> str:
        text: bytes = library.tw_dependencies_conllu(self._pointer)
        return text.decode()
