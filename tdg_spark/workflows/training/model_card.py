"""The model card that training leaves in a model's folder and in its run."""

from collections.abc import Mapping

import yaml

from tdg_spark.parsers.folder import ModelFolder
from tdg_spark.workflows.training.dev_scores import StartingPoint

_CARD = """\
# {model_id}

A `{parser}` temporal parser for tdg_spark. Use it with `tdg parse --model`.

## Data and run

{facts}

## Scores on the dev split

{scores}

`macro_f1`, `micro_f1`, `link_f1` and `closure_f1` are on gold spans; any other is end to end.

## Recipe

```yaml
{recipe}```

## Limits

- It is not a medical device. Check its output against the note before acting on it.
- The scores hold for text like the dev split. Measure it on your own notes.
- Its files hold no note text, but weights can memorise. Guard it as you guard its training data.
"""


def side_by_side(start: StartingPoint, scores: Mapping[str, float]) -> list[str]:
    """A Markdown table, padded so that a terminal can show it too."""
    lines = [
        f"| {'dev score':15} | start |   new | change |",
        f"|{'-' * 17}|------:|------:|-------:|",
    ]
    for name, new in scores.items():
        old = start.scores[name]
        lines.append(f"| {name:15} | {old:.3f} | {new:.3f} | {new - old:+.3f} |")
    return lines


def model_card(
    folder: ModelFolder,
    facts: Mapping[str, object],
    recipe: Mapping[str, object],
    scores: Mapping[str, float],
    warning: str | None,
    start: StartingPoint | None,
) -> str:
    lines = [f"- {name}: {value:.3f}" for name, value in scores.items()]
    if start:
        facts = {**facts, "started_from": start.model_id}
        lines = [*side_by_side(start, scores), ""] if scores else []
    return _CARD.format(
        model_id=folder.model_id,
        parser=folder.parser,
        facts="\n".join(f"- {name}: {it}" for name, it in facts.items() if it is not None),
        scores="\n".join([*lines, f"- **Warning:** {warning}"] if warning else lines),
        recipe=yaml.safe_dump(dict(recipe), sort_keys=False),
    )
