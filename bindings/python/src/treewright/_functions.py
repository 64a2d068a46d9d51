"""Calls that need no handle."""

import ctypes
import json
from typing import Any

from ._native import StrPath, call, fetch, library, name, sized
from ._options import native


def describe(path: StrPath, **options: object) -> dict[str, Any]:
    """Checks a treebank, model or grammar file, and describes it as ``treewright info --json`` does."""
    return dict(json.loads(fetch(library.tw_file_describe, name(path), native(options))))


def split_sentences(text: str) -> list[str]:
    """The sentences of running English text."""
    encoded, length = sized(text)
    starts, ends, count = (ctypes.c_size_t * length)(), (ctypes.c_size_t * length)(), ctypes.c_size_t()
    call(library.tw_text_split, encoded, length, length, starts, ends, ctypes.byref(count))
    return [encoded[starts[index] : ends[index]].decode() for index in range(count.value)]
