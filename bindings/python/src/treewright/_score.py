"""Scores."""

import json
import os
from dataclasses import dataclass, field
from typing import Any

from ._native import create, library, name
from ._options import native
from ._treebank import Trees, as_treebank


@dataclass(frozen=True)
class Score:
    """How well test trees match gold trees, in percentages. ``str`` gives the command line's tables."""

    precision: float
    recall: float
    f1: float
    figures: dict[str, Any] = field(repr=False)
    """Everything that ``treewright score --json`` writes."""
    report: str = field(repr=False)

    def __str__(self) -> str:
        return self.report


def score(gold: Trees, test: Trees, **options: object) -> Score:
    """Scores treebanks, paths or lists of trees. For EVALB's exact figures, give two paths."""
    arguments: tuple[object, ...]
    if isinstance(gold, str | os.PathLike) and isinstance(test, str | os.PathLike):
        arguments = library.tw_score_files, name(gold), name(test)
    else:
        arguments = library.tw_score_treebanks, as_treebank(gold, options), as_treebank(test, options)
    result = create(library.tw_score_free, *arguments, native(options))
    figures = json.loads(library.tw_score_json(result))
    return Score(
        figures["precision"], figures["recall"], figures["f1"], figures, library.tw_score_report(result).decode()
    )
