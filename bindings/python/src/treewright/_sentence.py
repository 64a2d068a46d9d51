"""Sentences, for callers with a tokeniser, tagger or chunker of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ._errors import UsageError
from ._native import Pointer, call, library, name, size, sized

Constraint = tuple[int, int] | tuple[int, int, str | None]
"""The start and end of a phrase, in words, and perhaps its label."""


@dataclass(frozen=True)
class Sentence:
    """Words to parse, with what you already know about them.

    `tags` has one item for each word: a tag, a mapping from tags to weights, or None. The tree will have
    each phrase in `required`, and none in `forbidden`.
    """

    words: Sequence[str]
    tags: Sequence[str | Mapping[str, float] | None] | None = None
    required: Sequence[Constraint] = ()
    forbidden: Sequence[Constraint] = ()

    def _native(self) -> Pointer:
        if isinstance(self.words, str) or (self.tags is not None and len(self.tags) != len(self.words)):
            raise UsageError("a Sentence takes a list of words and, if any tags, one item for each word")
        sentence = Pointer(library.tw_sentence_new(), library.tw_sentence_free)
        for word in self.words:
            call(library.tw_sentence_add_word, sentence, *sized(word))
        for position, given in enumerate(self.tags or ()):
            for tag, weight in ({given: 1.0} if isinstance(given, str) else given or {}).items():
                call(library.tw_sentence_allow_tag, sentence, position, name(tag), float(weight))
        for function, constraints in (
            (library.tw_sentence_require, self.required),
            (library.tw_sentence_forbid, self.forbidden),
        ):
            for constraint in constraints:
                label = constraint[2] if len(constraint) > 2 else None
                call(
                    function, sentence, size(constraint[0]), size(constraint[1]), None if label is None else name(label)
                )
        return sentence
