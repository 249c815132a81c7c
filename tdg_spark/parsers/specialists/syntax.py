"""Parts of speech and dependency trees, from a spaCy pipeline."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tdg_spark.core.errors import TdgError

if TYPE_CHECKING:
    from spacy.language import Language

_UNUSED = ["ner", "lemmatizer", "attribute_ruler", "senter"]


class Analysis(NamedTuple):
    """Of one word. `head` counts words within the sentence; the root is its own head."""

    tag: str
    relation: str
    head: int


class Pipeline:
    """`name` is the pipeline's package, as in en_core_web_sm. Another than `wanted` is refused."""

    def __init__(self, folder: Path, wanted: str | None = None) -> None:
        self._nlp = _load(folder)
        self.name = "{lang}_{name}".format(**self._nlp.meta)
        if wanted not in (None, self.name):
            raise TdgError(f"This needs the spaCy pipeline {wanted}; {folder} holds {self.name}.")
        if not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise TdgError(f"The spaCy pipeline in {folder} needs a tagger and a parser.")

    def analyse(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Analysis]]:
        """One tree for each sentence, over the words as they are given."""
        from spacy.tokens import Doc

        docs = (
            Doc(
                self._nlp.vocab,
                words=[word.encode(errors="replace").decode() for word in words],
                sent_starts=[position == 0 for position in range(len(words))],
            )
            for words in sentences
        )
        # Outside a memory zone, the vocabulary would keep every word of every note.
        with self._nlp.memory_zone():
            for doc in self._nlp.pipe(docs, batch_size=64):
                yield [Analysis(token.tag_, token.dep_, token.head.i) for token in doc]


@cache
def _load(folder: Path) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=_UNUSED)
    except (OSError, ValueError):
        raise TdgError(f"The spaCy pipeline in {folder} is damaged: install it again.") from None
