"""Keyword options and progress callbacks. The library knows their names, defaults and checks."""

import ctypes
import os
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager

from ._errors import Cancelled
from ._native import Pointer, call, fetch, library, name

Progress = Callable[[float], bool | None]
"""Hears what share of a long call is done. Returning False cancels the call, and so does raising."""


def option_help() -> str:
    """The name, values, default and meaning of every option."""
    return fetch(library.tw_options_help).decode()


def native(options: Mapping[str, object]) -> Pointer:
    """A tw_options. A value of None leaves the default."""
    pointer = Pointer(library.tw_options_new(), library.tw_options_free)
    for key, value in options.items():
        if value is not None:
            if isinstance(value, bool):
                value = str(value).lower()
            text = value if isinstance(value, os.PathLike) else str(value)
            call(library.tw_options_set, pointer, name(key.replace("_", "-")), name(text))
    return pointer


def _listen(progress: Progress | None, raised: list[BaseException]) -> Generator[int, float, None]:
    # A generator, because it resumes inside its `try`. A function would meet a waiting Ctrl-C on entry,
    # outside any handler, and ctypes would swallow it.
    cancel = 0
    while True:
        try:
            done = yield cancel
            cancel = int(progress is not None and progress(done) is False)
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)
            cancel = 1


@contextmanager
def watched(options: Mapping[str, object], progress: Progress | None) -> Iterator[Pointer]:
    """The options of one long call, which Ctrl-C or `progress` can cancel."""
    settings = native(options)
    with Relay(settings, progress).listening():
        yield settings


class Relay:
    """Lets Python run, and Ctrl-C cancel, during the long calls that use some options. It must outlive them."""

    def __init__(self, options: Pointer, progress: Progress | None) -> None:
        self._raised: list[BaseException] = []
        listener = _listen(progress, self._raised)
        next(listener)
        # The callback's second argument is not needed, and C lets a function ignore it.
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double)(listener.send)
        call(library.tw_options_set_progress, options, self._callback, None)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Raises what the callback raised, in place of the cancellation that it caused."""
        try:
            yield
        except Cancelled:
            if not self._raised:
                raise
            raise self._raised.pop() from None
        # A cancelled bound or search of state counts succeeds with its best so far, which is what Ctrl-C asks for.
        if self._raised and not isinstance(error := self._raised.pop(), KeyboardInterrupt):
            raise error
