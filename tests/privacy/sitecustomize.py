"""With this folder on PYTHONPATH, every Python process fails on a note that says "poison".

The error quotes the note, as one from a tokenizer or a dictionary may.
"""

from tdg_spark.core import conversion
from tdg_spark.timeline import note as note_timeline


def poisoned(function):
    def call(note, *arguments, **named):
        if "poison" in (note.text or ""):
            raise OSError(note.text)
        return function(note, *arguments, **named)

    return call


note_timeline.build_parse = poisoned(note_timeline.build_parse)
conversion.convert = poisoned(conversion.convert)
