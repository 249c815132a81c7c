"""Cues, on markup that stands for a model's answer."""

import pytest

import tdg_spark
from tdg_spark import TdgError
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse
from tdg_spark.timeline.rules import read_rules


def factual(parse):
    return "".join(row.event for row in parse.timeline if row.factual and len(row.event) == 1)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Denies [a|O], [b|O] or [c|O] but has [d|O].", "d"),
        ("Denies [a|O problem], [reports|O] [b|O problem].", "b"),
        ("Denies [a|O]. [b|O] since noon.", "b"),
        ("No [a|O], [b|O] is worse.", "b"),
        ("No [a|O], [b|O] or [c|O], [d|O] persists.", "d"),
        ("No change in the [a|O neg].", "a"),
        ("No [a|O] apart from [b|O neg].", "b"),
        ("Neg for [a|O], pos for [b|O neg].", "b"),
        ("[a|O]: none. [b|O]: no change", "b"),
        ("[a|O] free. Not [b|O] free. On [c|O] free [d|O].", "bcd"),
        ("[a|O], -[b|O problem], +[c|O problem neg], -[d|O medication]", "acd"),
        ("No c/o [a|O neg]. Denies [b|O] on [c|O].", "c"),
        ("Denies [a|O problem], [b|O medication] continues.", "b"),
        ("Mother has [a|O other].\n\nShe has [b|O other]. Aunt: [c|O other]. [d|O other].", "b"),
        ("[x] [a|O] [ ] [b|O]", "a"),
        ("[a|O]\tNo\n[b|O] = false; [c|O] ... yes\n[d|O] no better\n[e|O] ☐", "cd"),
        ("[a|O]\t-\t2019\n[b|O] - no\nfever\n[c|O]\tNo\tYes X\n[d|O]\t☐\t☒", "abcd"),
        ("Denies [a|O problem], light-headedness, false [b|O problem].", ""),
        ("[a|O] has been ruled out. Possible [b|O].", ""),
        ("Family history of [a|B] and a personal history of [b|B other].", "b"),
        ("Screened for [a|O]. Allergic to [b|O].", ""),
        ("Planned procedure: [a|O procedure], [b|O procedure]. Has [c|O].", "c"),
        ("[a|B medication] was held. Cycle 2 of [b|B medication] was held.", "a"),
        ("[a|O problem] (-), [b|O problem] (+). -ve [c|O problem]", "b"),
        ("Medications:\n[a|A medication hypo] PRN\n[b|A medication hypo] if it recurs", "a"),
        ("[a|B problem in:t] on {POD 2|DATE #t}.", "a"),
        ("[a|A test in:t] on {3/4/2019|DATE #t}.", "a"),
        ("[a|A test in:t] was booked for {3/4/2019|DATE #t}.", ""),
        ("[a|B test in:t] on {7/4/2024|DATE #t}.", ""),
    ],
)
def test_what_is_factual(predicted, marked, expected):
    assert factual(predicted(marked, "date: 2024-05-15")) == expected


def test_a_word_that_denies_itself_is_a_normal_finding(predicted):
    parse = predicted("Is [afebrile|O problem neg]. Has [asymptomatic stones|O problem].")
    assert [(it.event_type, it.polarity) for it in parse.timeline] == [
        ("other", "POS"),
        ("problem", "POS"),
    ]


def test_only_a_changed_value_names_its_rule(predicted):
    spans = predicted("Denies [a|O] or [b|O neg].", "style: none").spans[1:]
    assert [it.attributes.get("polarity_rule") for it in spans] == ["denial", None]


def test_a_changed_tense_changes_the_edge_from_doctime(predicted):
    cues = [{"words": "awaiting", "means": "planned"}]
    parse = predicted("Awaiting [a|B].", "date: 2024-05-15", cues=cues)
    assert (parse.edges[1].label, str(parse.timeline[0].earliest)) == ("BEFORE", "2024-05-15")


def test_annotations_are_never_overruled():
    note = read_markup("n", "style: none\n\nDenies [a|O].")
    assert (
        factual(build_parse(note.note, split_sentences(note.text), note.spans, note.edges)) == "a"
    )


def test_a_site_adds_cues_and_turns_rules_off(predicted, tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("disabled: [denial]\ncues:\n- {words: no, means: hedged, scope: next}\n")
    rules = read_rules(path)
    parse = predicted("Denies [a|O]. No [b|O].", "style: none", **vars(rules))
    assert [(it.polarity, it.modality) for it in parse.timeline] == [
        ("POS", "ACTUAL"),
        ("POS", "HEDGED"),
    ]
    assert rules.digest and read_rules(None).digest is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("disabled: [denail]", "the rules are .*denial"),
        ("cues: [{words: nix, means: gone}]", "cues.0.means"),
        ("cues: [", "not YAML"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_of_rules_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "rules.yaml").write_text(content)
    with pytest.raises(TdgError, match=message):
        tdg_spark.load(rules=tmp_path / "rules.yaml")
