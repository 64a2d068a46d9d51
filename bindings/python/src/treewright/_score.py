"""Scores."""

import json
import os
from dataclasses import dataclass
from typing import Any

from ._native import Pointer, create, library, name, sized
from ._options import native
from ._treebank import Treebank, Trees, as_treebank


@dataclass(frozen=True, repr=False)
class Score:
    """How well test sentences match gold ones, in percentages. ``str`` gives the command line's tables.

    Each figure is an attribute: `precision`, `recall` and `f1` for brackets and chunks,
    and `uas` and `las` for dependencies.
    """

    figures: dict[str, Any]
    """Everything that ``treewright score --json`` writes."""
    report: str

    def __getattr__(self, figure: str) -> float:
        value = vars(self).get("figures", {}).get(figure)
        if not isinstance(value, int | float):
            raise AttributeError(f"this score has no figure {figure!r}")
        return value

    def __repr__(self) -> str:
        shown = (key for key in ("precision", "recall", "f1", "uas", "las", "difference", "p") if key in self.figures)
        return f"Score({', '.join(f'{key}={self.figures[key]}' for key in shown)})"

    def __str__(self) -> str:
        return self.report


def score(
    gold: Trees | bytes, test: Trees | bytes, *, against: Trees | bytes | None = None, **options: object
) -> Score:
    """Scores treebanks, paths, lists of trees or the bytes of files. EVALB's exact figures need paths or bytes.

    With another system's trees as `against`, the figures are those of the paired bootstrap: the `difference` in
    F1 or LAS, its 95% interval from `low` to `high`, and `p`.
    """
    truth = gold if isinstance(gold, str | bytes | os.PathLike | Treebank) else Treebank(gold)
    result = _score(truth, test, options)
    if against is not None:
        result = create(library.tw_score_free, library.tw_score_against, result, _score(truth, against, options))
    return as_score(result)


def score_guesses(both: Trees, **options: object) -> Score:
    """Scores the last column of a column file against the one before it, as conlleval does."""
    return as_score(
        create(library.tw_score_free, library.tw_score_guesses, as_treebank(both, options), native(options))
    )


def as_score(result: Pointer) -> Score:
    return Score(json.loads(library.tw_score_json(result)), library.tw_score_report(result).decode())


def _score(gold: Trees | bytes, test: Trees | bytes, options: dict[str, object]) -> Pointer:
    arguments: tuple[object, ...]
    if isinstance(gold, str | os.PathLike) and isinstance(test, str | os.PathLike):
        arguments = library.tw_score_files, name(gold), name(test)
    elif isinstance(gold, bytes) and isinstance(test, bytes):
        arguments = library.tw_score_memory, *sized(gold), *sized(test)
    else:
        read = (Treebank.read(own, **options) if isinstance(own, bytes) else own for own in (gold, test))
        arguments = library.tw_score_treebanks, *(as_treebank(own, options) for own in read)
    return create(library.tw_score_free, *arguments, native(options))
