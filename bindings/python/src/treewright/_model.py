"""What every model does: it loads, saves and describes itself."""

import json
from typing import Any, TypeVar

from ._native import Handle, StrPath, call, fetch, name, sized
from ._options import native

Self = TypeVar("Self", bound="Model")


class Model(Handle):
    """A trained model. It never changes, threads may share it, and it pickles."""

    def __init__(self) -> None:
        own = type(self).__name__
        raise TypeError(f"use a class method, such as {own}.train or {own}.load")

    @classmethod
    def load(cls: type[Self], path: StrPath, **options: object) -> Self:
        """Reads and checks its file."""
        return cls._from(cls._function("load"), name(path), native(options))

    @classmethod
    def from_bytes(cls: type[Self], data: bytes, **options: object) -> Self:
        """Reads and checks the bytes of its file."""
        return cls._from(cls._function("load_memory"), *sized(data), native(options))

    def save(self, path: StrPath) -> None:
        """Writes its file, whole or not at all."""
        call(self._function("save"), self._pointer, name(path))

    def to_bytes(self) -> bytes:
        """The bytes of its file."""
        return fetch(self._function("save_memory"), self._pointer)

    def describe(self) -> dict[str, Any]:
        """Its sizes, and how it was made."""
        return dict(json.loads(fetch(self._function("describe"), self._pointer)))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.to_bytes(),)
