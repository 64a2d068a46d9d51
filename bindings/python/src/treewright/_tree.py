"""Trees."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from ._errors import InputError
from ._native import NONE, Handle, call, counted, create, fetch, library, name, number, sized
from ._options import native

Outcome = Literal["parsed", "loosened", "fallback", "timed-out", "rejected", "partial"]
_OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_Row = tuple[str, int, str | None]
"""A node's label, parent and, if it is a tag, word."""


@dataclass(eq=False, slots=True)
class Node:
    """A phrase or tag over the words from `start` up to `end`. Only a tag has a `word`."""

    label: str
    start: int
    end: int
    word: str | None = None
    parent: "Node | None" = field(default=None, repr=False)
    children: "list[Node]" = field(default_factory=list, repr=False)


class Tree(Handle):
    """A phrase-structure tree. ``str`` gives its brackets, and iterating gives its nodes in preorder."""

    _kind = "tw_tree"

    def __init__(self, brackets: str, **options: object) -> None:
        """Reads one bracketed tree, and cleans it as a treebank's trees are cleaned."""
        self._held = create(library.tw_tree_free, library.tw_tree_read, *sized(brackets), native(options))

    @classmethod
    def from_nltk(cls, tree: Any, **options: object) -> "Tree":
        """A cleaned copy of an ``nltk.Tree``."""
        rows: list[_Row] = []
        pending = [(tree, NONE)]
        while pending:
            node, parent = pending.pop()
            if isinstance(node, str):
                raise InputError(f"the word {node!r} has no tag of its own")
            is_tag = len(node) == 1 and isinstance(node[0], str)
            if not is_tag:
                pending.extend((child, len(rows)) for child in reversed(node))
            rows.append((node.label(), parent, node[0] if is_tag else None))
        return _build(rows, options)

    def to_nltk(self) -> Any:
        """The same tree as an ``nltk.Tree``."""
        import nltk

        copies: dict[Node, Any] = {}
        for node in reversed(self.nodes):
            below = [copies[child] for child in node.children] if node.word is None else [node.word]
            copies[node] = nltk.Tree(node.label, below) if node.label else node.word
        return copies[self.root] if copies else nltk.Tree("", [])

    @cached_property
    def words(self) -> list[str]:
        """The words, exactly as they were given."""
        tree = self._pointer
        count = library.tw_tree_word_count(tree)
        words, lengths = (ctypes.c_char_p * count)(), (ctypes.c_size_t * count)()
        call(library.tw_tree_words, tree, count, words, lengths)
        found = words[:]
        if list(map(len, found)) == lengths[:]:
            return list(map(bytes.decode, found))
        # A word with a NUL in it was cut short.
        return [counted(library.tw_tree_word, tree, position) for position in range(count)]

    @property
    def tags(self) -> list[str]:
        """The tag of each word."""
        return [node.label for node in self if node.word is not None]

    @cached_property
    def offsets(self) -> list[int | None]:
        """The byte at which each word began in the UTF-8 text that was parsed, if it came from one."""
        offsets = (library.tw_tree_word_offset(self._pointer, position) for position in range(len(self.words)))
        return [None if offset == NONE else offset for offset in offsets]

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes in preorder."""
        tree = self._pointer
        count = library.tw_tree_node_count(tree)
        labels = (ctypes.c_char_p * count)()
        numbers = ctypes.c_size_t * count
        starts, ends, parents = numbers(), numbers(), numbers()
        call(library.tw_tree_nodes, tree, count, labels, starts, ends, parents)
        nodes, words = list(map(Node, map(bytes.decode, labels[:]), starts[:], ends[:])), self.words
        for node, parent in zip(nodes[1:], parents[1:], strict=True):
            node.parent = above = nodes[parent]
            above.children.append(node)
        for node in nodes:
            if not node.children and node.start < node.end:
                node.word = words[node.start]
        return nodes

    @property
    def root(self) -> Node:
        """``ROOT``, or a written grammar's start symbol. A tree with no words has none, and raises IndexError."""
        return self.nodes[0]

    @cached_property
    def outcome(self) -> Outcome:
        """How the parser came by it."""
        index: int = library.tw_tree_outcome(self._pointer)
        return _OUTCOMES[index]

    @cached_property
    def reason(self) -> str | None:
        """Why a written grammar has no tree for the sentence."""
        reason: bytes | None = library.tw_tree_reason(self._pointer)
        return None if reason is None else reason.decode()

    @cached_property
    def score(self) -> float:
        """The decoder's score, by which k-best trees are ordered."""
        return float(library.tw_tree_score(self._pointer))

    @cached_property
    def log_probability(self) -> float | None:
        """The natural log of P(tree, words), if it was parsed with `kbest` set and the grammar defines one."""
        return number(library.tw_tree_log_probability(self._pointer))

    def draw(self, **options: object) -> str:
        """A picture: terminal text or, with ``svg=True``, an SVG document."""
        return fetch(library.tw_tree_draw, self._pointer, native(options)).decode()

    def close(self) -> None:
        """Frees it now."""
        vars(self).clear()

    def _repr_svg_(self) -> str:
        return self.draw(svg=True)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __str__(self) -> str:
        brackets: bytes = library.tw_tree_brackets(self._pointer)
        return brackets.decode()

    def __repr__(self) -> str:
        return f"Tree({str(self)!r})" if self._held else "<closed Tree>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, ...]:
        places = {node: index for index, node in enumerate(self)}
        rows = [(node.label, places[node.parent] if node.parent else NONE, node.word) for node in self]
        facts = {key: getattr(self, key) for key in ("offsets", "outcome", "reason", "score", "log_probability")}
        return _build, (rows, None), facts


def _build(rows: Sequence[_Row], options: dict[str, object] | None) -> Tree:
    """A cleaned tree or, without options, one that is exactly as given."""
    strings = ctypes.c_char_p * len(rows)
    labels = strings(*(name(label) for label, _, _ in rows))
    parents = (ctypes.c_size_t * len(rows))(*(parent for _, parent, _ in rows))
    words = strings(*(None if word is None else name(word) for _, _, word in rows))
    if options is None:
        return Tree._from(library.tw_tree_build_exact, labels, parents, words, len(rows))
    return Tree._from(library.tw_tree_build, labels, parents, words, len(rows), native(options))
