"""How a command ends when it fails.

The message of an error that is not ours may quote a note, as a failed cast does. So only its type,
Spark's name for it and its stack are shown. A fault of the machine is named in our own words.
"""

import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import NoReturn

from tdg_spark.core.errors import TdgError
from tdg_spark.core.machine_faults import cause_of, fault_behind, java_causes
from tdg_spark.core.redaction import is_debugging

_UNEXPECTED = 5
_JAVA_FRAMES = 3


def fail(error: Exception) -> NoReturn:
    if is_debugging():
        traceback.print_exception(error)
    if isinstance(error, TdgError):
        message, code = str(error), error.exit_code
    elif fault := fault_behind(error):
        message, code = str(fault), TdgError.exit_code
    else:
        if not is_debugging():
            print(*_outline(error), sep="\n", file=sys.stderr)
        advice = "Its message may quote a note, so it is shown only with TDG_DEBUG=1."
        message, code = f"failed with {type(error).__name__}. {advice}", _UNEXPECTED
    if code == 1:
        sys.exit(f"tdg: {message}")
    print(f"tdg: {message}", file=sys.stderr)
    sys.exit(code)


def _outline(error: BaseException) -> Iterator[str]:
    if cause := cause_of(error):
        yield from _outline(cause)
    yield "".join(traceback.format_tb(error.__traceback__)).rstrip()
    yield type(error).__name__
    if isinstance(error, OSError) and error.errno:
        yield f"  {os.strerror(error.errno)}"
    try:
        yield from _java_outline(error)
    except Exception:
        yield "  Java has ended."


def _java_outline(error: BaseException) -> Iterator[str]:
    for cause in java_causes(error):
        name = cause.getClass().getName()
        message = cause.getMessage() or ""
        condition = re.match(r"\[[A-Z_.]+\]", message) if ".spark." in name else None
        yield f"  from {name} {condition[0] if condition else ''}".rstrip()
        if name.endswith(".PythonException"):
            yield from _python_frames(message)
        else:
            frames = list(cause.getStackTrace()[:_JAVA_FRAMES])
            yield from (f"    at {frame.toString()}" for frame in frames)


def _python_frames(message: str) -> Iterator[str]:
    """An executor's first traceback, up to the name of its exception."""
    for line in message.partition("Traceback (most recent call last):\n")[2].splitlines():
        if not line.startswith(" "):
            missing = re.fullmatch(r"ModuleNotFoundError: No module named '[\w.]+'", line)
            yield f"  {line if missing else line.partition(':')[0]}"
            return
        yield f"  {line}"
