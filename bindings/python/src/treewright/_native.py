"""Loads the shared library, and turns its handles and statuses into objects and exceptions."""

import ctypes
import math
import operator
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from ._errors import BY_STATUS, ClosedError, Error, UsageError

StrPath = str | os.PathLike[str]
NONE = ctypes.c_size_t(-1).value
"""TW_NONE."""


def _load() -> ctypes.CDLL:
    """Declares every function from the header beside the library, so that the two cannot disagree."""
    folder = Path(__file__).with_name("_lib")
    loaded = ctypes.CDLL(str(next(path for path in folder.iterdir() if path.suffix != ".h")))
    header = re.sub(r"/\*.*?\*/", "", (folder / "treewright.h").read_text(encoding="utf-8"), flags=re.DOTALL)
    plain = {"void": None, "size_t": ctypes.c_size_t, "double": ctypes.c_double, "enum": ctypes.c_int}
    for result, name, parameters in re.findall(r"^(\w[\w *]*?)(tw_\w+)\(([^)]*)\);", header, flags=re.MULTILINE):
        function = getattr(loaded, name)
        function.restype = ctypes.c_char_p if "char *" in result else plain.get(result.split()[0], ctypes.c_void_p)
        function.argtypes = [
            ctypes.c_void_p if "*" in parameter else plain.get(parameter.split()[0], ctypes.c_void_p)
            for parameter in parameters.split(",")
            if parameter != "void"
        ]
    # These may hold NUL, so they are read by length.
    for function in (
        loaded.tw_buffer_data,
        loaded.tw_tree_word,
        loaded.tw_dependencies_column,
        loaded.tw_chunks_column,
    ):
        function.restype = ctypes.c_void_p
    return loaded


library = _load()


class Pointer:
    """A C handle, freed with its last reference. A call holds one, so closing during a call is safe."""

    __slots__ = ("_as_parameter_", "_free", "_owner")

    def __init__(self, address: int | None, free: Callable[[Any], None] | None, owner: "Pointer | None" = None) -> None:
        self._as_parameter_, self._free, self._owner = address, free, owner

    def __del__(self) -> None:
        if self._free:
            self._free(self._as_parameter_)


Self = TypeVar("Self", bound="Handle")


class Handle:
    """An object that owns memory in the library."""

    _kind: ClassVar[str]
    """The name of its type in C, with which the names of its functions start."""
    _held: Pointer | None = None

    @classmethod
    def _function(cls, verb: str) -> Any:
        return getattr(library, f"{cls._kind}_{verb}")

    @classmethod
    def _from(cls: type[Self], function: Any, *arguments: object) -> Self:
        """Calls a function that gives a new handle of this kind."""
        return cls._holding(create(cls._function("free"), function, *arguments))

    @classmethod
    def _holding(cls: type[Self], pointer: Pointer) -> Self:
        handle = object.__new__(cls)
        handle._held = pointer
        return handle

    @classmethod
    def _pointer_of(cls, handle: object) -> Pointer:
        """C cannot tell one kind of handle from another, so every handle that a caller passes comes through here."""
        if not isinstance(handle, cls):
            raise TypeError(f"expected a {cls.__name__}, not {type(handle).__name__}")
        return handle._pointer

    @property
    def _pointer(self) -> Pointer:
        if (held := self._held) is None:
            raise ClosedError(f"this {type(self).__name__} is closed")
        return held

    def close(self) -> None:
        """Frees it now, or as soon as calls on other threads have finished with it."""
        self._held = None

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied")

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def exception(error: object) -> Error:
    """The exception for a tw_error."""
    raised = BY_STATUS.get(library.tw_error_code(error), Error)(library.tw_error_message(error).decode())
    raised.file = (library.tw_error_file(error) or b"").decode() or None
    raised.line = library.tw_error_line(error) or None
    return raised


def call(function: Any, *arguments: object) -> None:
    """Calls a function that takes an error last."""
    error = ctypes.c_void_p()
    if function(*arguments, ctypes.byref(error)):
        raise exception(Pointer(error.value, library.tw_error_free))


def create(free: Any, function: Any, *arguments: object) -> Pointer:
    """Calls a function that gives a new handle."""
    handle = ctypes.c_void_p()
    call(function, *arguments, ctypes.byref(handle))
    return Pointer(handle.value, free)


def contents(buffer: Pointer) -> bytes:
    return ctypes.string_at(library.tw_buffer_data(buffer), library.tw_buffer_size(buffer))


def fetch(function: Any, *arguments: object) -> bytes:
    """Calls a function that gives a buffer."""
    return contents(create(library.tw_buffer_free, function, *arguments))


def answer_document(function: Any, *arguments: object, strict: bool) -> str:
    """Calls a function that answers sentence after sentence, into memory."""
    output = ctypes.c_void_p()
    answer_file(function, *arguments, ctypes.byref(output), strict=strict)
    return contents(Pointer(output.value, library.tw_buffer_free)).decode(errors="surrogateescape")


def answer_file(function: Any, *arguments: object, strict: bool) -> int:
    """The same into a file. Returns how many sentences were refused."""
    refused = ctypes.c_size_t()
    call(function, *arguments, None if strict else ctypes.byref(refused))
    return refused.value


def counted(function: Any, *arguments: object) -> str:
    """Calls a function that lends text, and gives its length last."""
    length = ctypes.c_size_t()
    start = function(*arguments, ctypes.byref(length))
    return ctypes.string_at(start, length.value).decode()


def number(value: float) -> float | None:
    """None in place of NaN."""
    return None if math.isnan(value) else value


def listed(pointers: Sequence[Pointer]) -> tuple[object, int]:
    """Handles as an array and a count. The caller keeps them alive."""
    return (ctypes.c_void_p * len(pointers))(*(pointer._as_parameter_ for pointer in pointers)), len(pointers)


def sized(data: str | bytes) -> tuple[bytes, int]:
    """Text or bytes as a pointer and a length."""
    encoded = data.encode() if isinstance(data, str) else data if isinstance(data, bytes) else bytes(memoryview(data))
    return encoded, len(encoded)


def name(text: StrPath) -> bytes:
    """A string for C, which would silently end at a NUL inside it."""
    encoded = sized(os.fspath(text))[0]
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a NUL")
    return encoded


def size(position: int) -> int:
    """A size_t, which ctypes would silently wrap."""
    if not 0 <= operator.index(position) < NONE:
        raise UsageError(f"{position} is not a position")
    return position
