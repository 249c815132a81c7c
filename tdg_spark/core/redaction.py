"""Redacting the messages of errors that may quote a note.

`KeyError(word)` quotes the note, and Spark copies a task's error into its logs and its UI.
"""

import functools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from tdg_spark.core.errors import TdgError
from tdg_spark.core.machine_faults import heading_of, machine_fault

_WITHHELD = "The message may quote a note, so it is shown only with TDG_DEBUG=1."
_NEED_MORE_THAN_A_MESSAGE = (
    UnicodeDecodeError,
    UnicodeEncodeError,
    UnicodeTranslateError,
    ExceptionGroup,
    BaseExceptionGroup,
)
_Arguments = ParamSpec("_Arguments")
_Item = TypeVar("_Item")


def is_debugging() -> bool:
    """Whether the user has asked for whole errors, though they may quote a note."""
    return os.environ.get("TDG_DEBUG") == "1"


@contextmanager
def redacted_errors() -> Iterator[None]:
    """An error that is not ours keeps its stack and its built-in type, and loses the rest."""
    try:
        yield
    except (TdgError, ImportError):
        raise
    except Exception as error:
        if is_debugging() or _WITHHELD in getattr(error, "__notes__", ()):
            raise
        bare = _without_message(error)
        try:
            raise bare.with_traceback(error.__traceback__)
        finally:
            bare.__context__ = None  # `from None` would only hide it.


def with_redacted_errors(
    produce: Callable[_Arguments, Iterable[_Item]],
) -> Callable[_Arguments, Iterator[_Item]]:
    """`redacted_errors`, for a function whose work is done as its items are taken."""

    @functools.wraps(produce)
    def items(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> Iterator[_Item]:
        with redacted_errors():
            yield from produce(*arguments, **named)

    return items


def _without_message(error: Exception) -> Exception:
    built_in = (kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    kind = next(kind for kind in built_in if kind not in _NEED_MORE_THAN_A_MESSAGE)
    if isinstance(error, OSError) and error.errno:
        bare = kind(error.errno, os.strerror(error.errno))
    elif fault := machine_fault(heading_of(error)):
        bare = kind(fault.cause)
    else:
        bare = kind(type(error).__name__)
    bare.add_note(_WITHHELD)
    return bare
