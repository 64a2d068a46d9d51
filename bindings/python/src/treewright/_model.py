"""What the models that have files of their own share."""

import ctypes
import json
from typing import Any, ClassVar, TypeVar

from ._native import Handle, Pointer, StrPath, call, contents, create, fetch, library, name, sized
from ._options import watched

Self = TypeVar("Self", bound="Model")


class Model(Handle):
    """A trained model. It never changes, threads may share it, and it pickles."""

    _prefix: ClassVar[str]

    def __init__(self) -> None:
        own = type(self).__name__
        raise TypeError(f"use a class method, such as {own}.train or {own}.load")

    @classmethod
    def _function(cls, verb: str) -> Any:
        return getattr(library, f"{cls._prefix}_{verb}")

    @classmethod
    def _from(cls: type[Self], verb: str, *arguments: object) -> Self:
        return cls._holding(create(cls._function("free"), cls._function(verb), *arguments))

    @classmethod
    def load(cls: type[Self], path: StrPath) -> Self:
        """Reads and checks a model file."""
        return cls._from("load", name(path))

    @classmethod
    def from_bytes(cls: type[Self], data: bytes) -> Self:
        """Reads and checks the bytes of a model file."""
        return cls._from("load_memory", *sized(data))

    def save(self, path: StrPath) -> None:
        """Writes a model file, whole or not at all."""
        call(self._function("save"), self._pointer, name(path))

    def to_bytes(self) -> bytes:
        """The bytes of its model file."""
        return fetch(self._function("save_memory"), self._pointer)

    def describe(self) -> dict[str, Any]:
        """Its sizes, and how it was made."""
        return dict(json.loads(fetch(self._function("describe"), self._pointer)))

    def _answer_document(self, verb: str, text: str | bytes, strict: bool, options: dict[str, object]) -> str:
        output, refused = ctypes.c_void_p(), None if strict else ctypes.byref(ctypes.c_size_t())
        with watched(options, None) as settings:
            call(self._function(verb), self._pointer, *sized(text), settings, ctypes.byref(output), refused)
        return contents(Pointer(output.value, library.tw_buffer_free)).decode(errors="surrogateescape")

    def _answer_file(self, verb: str, paths: tuple[StrPath, StrPath], strict: bool, options: dict[str, object]) -> int:
        refused = ctypes.c_size_t()
        with watched(options, None) as settings:
            counter = None if strict else ctypes.byref(refused)
            call(self._function(verb), self._pointer, *map(name, paths), settings, counter)
        return refused.value

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.to_bytes(),)
