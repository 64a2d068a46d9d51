"""The exceptions, one for each status of the C API."""


class Error(Exception):
    """A failure in treewright. The message reads ``FILE:LINE: cause``."""

    file: str | None = None
    line: int | None = None


class UsageError(Error, ValueError):
    """An argument or option is unknown or out of range."""


class ClosedError(UsageError):
    """An object was used after it was closed."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class InputError(Error, ValueError):
    """Text is not in the form it should have."""


class ModelError(Error, ValueError):
    """A model is damaged, of another kind, or too new."""


class LimitError(Error):
    """Input passes a stated limit, or memory ran out."""


class Cancelled(Error):
    """The progress callback returned False."""


BY_STATUS: dict[int, type[Error]] = dict(
    enumerate([UsageError, FileError, InputError, ModelError, LimitError, Cancelled], start=1)
)
