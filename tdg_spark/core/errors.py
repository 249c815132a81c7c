"""The errors that users see. docs/scheduling.md lists their exit codes."""


class TdgError(Exception):
    """A fault in the input or the set-up. The message says what to do and holds no note text."""

    exit_code = 1


class BadDate(TdgError, ValueError):
    """A date given in Python that cannot be read."""


class TooManyRejects(TdgError):
    exit_code = 3


class Busy(TdgError):
    """Another run is writing the lake."""

    exit_code = 4
