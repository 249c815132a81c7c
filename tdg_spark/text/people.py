"""Sentences that can only be about the patient."""

import re
from collections.abc import Sequence

from tdg_spark.core.records import Sentence
from tdg_spark.text.sections import section_kind

_SUBJECT = re.compile(
    r"(?:he|she|(?:the )?patient|pt)(?: has| also)? (?:had|has|was|is|suffered) ", re.I
)
_KIN = (
    r"famil\w+|fhx?|relative|(?:grand|step)?(?:mother|father|parent|son|daughter|child(?:ren)?)"
    r"|mom|mum|dad|grand[mp]a|[mp]g[mf]|sister|brother|sibling|twin|aunt|uncle|cousin|niece|nephew"
)
RELATIVE = re.compile(rf"\b(?:{_KIN})s?\b", re.I)
SOMEONE_ELSE = re.compile(
    rf"\b(?:{_KIN}|baby|infant|wife"
    r"|husband|spouse|partner|fianc\w+|\w*friend|\w+mate|co-?worker|colleague|companion|carer"
    r"|caregiver|neighbou?r|donor|contact|[mp]aternal|who|whose|other)s?\b",
    re.I,
)


def about_the_patient(text: str, sentences: Sequence[Sentence]) -> set[int]:
    """The sentences, by position, that start like "She had" before anyone else is mentioned.

    Such words fill family histories too, so a model can take them for a relative's.
    """
    someone = SOMEONE_ELSE.search(text)
    alone_until = someone.start() if someone else len(text)
    return {
        position
        for position, sentence in enumerate(sentences)
        if sentence.end_char <= alone_until
        and section_kind(sentence.section) != "family"
        and _SUBJECT.match(text, sentence.start_char)
    }
