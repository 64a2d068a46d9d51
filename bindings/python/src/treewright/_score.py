"""Scores."""

import json
import os
from dataclasses import dataclass
from typing import Any

from ._native import create, library, name
from ._options import native
from ._treebank import Trees, as_treebank


@dataclass(frozen=True, repr=False)
class Score:
    """How well test trees match gold trees, in percentages. ``str`` gives the command line's tables.

    Each figure is an attribute: `precision`, `recall` and `f1` for brackets, and `uas` and `las` for dependencies.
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
        shown = (key for key in ("precision", "recall", "f1", "uas", "las") if key in self.figures)
        return f"Score({', '.join(f'{key}={self.figures[key]}' for key in shown)})"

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
    return Score(json.loads(library.tw_score_json(result)), library.tw_score_report(result).decode())
