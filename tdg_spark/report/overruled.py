"""Which of a span's values came from a rule and not from the model."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Overruled(NamedTuple):
    """A value, and the rule that set it. With no `attribute`, the rule found the span itself."""

    attribute: str | None
    value: str | None
    rule: str

    def __str__(self) -> str:
        what = f"{self.attribute} set to {self.value}" if self.attribute else "found"
        return f"{what} by the rule {self.rule}"


def overruled(span: Mapping[str, Any]) -> list[Overruled]:
    """For a row of `parsed/spans`."""
    attributes = span["attributes"]
    values = {**attributes, "value": span["value"]}
    found = [Overruled(None, None, attributes["rule"])] if "rule" in attributes else []
    names = sorted(key.removesuffix("_rule") for key in attributes if key.endswith("_rule"))
    return found + [Overruled(it, values.get(it), attributes[f"{it}_rule"]) for it in names]
