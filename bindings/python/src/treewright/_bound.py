"""Bounds."""

import json
from functools import cached_property
from typing import Any

from ._native import Handle, create, fetch, library
from ._options import Progress, watched
from ._treebank import Treebank, Trees, as_treebank


class Bound(Handle):
    """The best that a class of UNTS grammars can score on a treebank. ``str`` gives the command line's tables."""

    _kind = "tw_bound"

    def __init__(self, treebank: Trees, *, progress: Progress | None = None, **options: object) -> None:
        """Computes it. A `time_limit`, Ctrl-C or cancelling gives the best so far, with bounds that still hold."""
        with watched(options, progress) as settings:
            self._held = create(
                library.tw_bound_free, library.tw_bound_compute, as_treebank(treebank, options), settings
            )

    @staticmethod
    def plot(treebank: Trees, *, progress: Progress | None = None, **options: object) -> str:
        """An SVG plot of the best F1 against the greatest sentence length."""
        with watched(options, progress) as settings:
            return fetch(library.tw_bound_plot, as_treebank(treebank, options), settings).decode()

    @cached_property
    def figures(self) -> dict[str, Any]:
        """What ``treewright bound --json`` gives."""
        return dict(json.loads(library.tw_bound_json(self._pointer)))

    @property
    def strings(self) -> str:
        """The strings of the best F1, one a line, as ``treewright bound --strings`` writes them."""
        text: bytes = library.tw_bound_strings(self._pointer)
        return text.decode()

    @property
    def treebank(self) -> Treebank:
        """The sentences as those strings bracket them."""
        return Treebank._from(library.tw_bound_treebank, self._pointer)

    def __str__(self) -> str:
        text: bytes = library.tw_bound_report(self._pointer)
        return text.decode()
