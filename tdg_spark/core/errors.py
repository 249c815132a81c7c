"""The error that users see."""


class TdgError(Exception):
    """A fault in the input or the set-up. The message says what to do and holds no note text."""
