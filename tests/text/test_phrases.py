import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark import Span
from tdg_spark.text.phrases import event_phrases


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("She has left chest [pain].", ["left chest pain"]),
        ("A CT [scan] [showed] a 3 cm [mass]", ["CT scan", "showed", "mass"]),
        ("Denies [shortness] of breath or [fever]", ["shortness of breath", "fever"]),
        ("with shortness of [breath]", ["shortness of breath"]),
        ("Known type 2 [diabetes] mellitus, stable", ["type 2 diabetes mellitus"]),
        ("stage IIIA lung [cancer]", ["stage IIIA lung cancer"]),
        ("No chest [pain]. Doesn't [smoke]", ["chest pain", "smoke"]),
        ("[History] of atrial [fibrillation]", ["History", "atrial fibrillation"]),
        ("[carcinoma] of the left breast in {2019}", ["carcinoma of the left breast"]),
        ("ASSESSMENT\nKnee [pain]\nof note", ["Knee pain"]),
        ("{Yesterday} severe [headache]", ["severe headache"]),
        ("He developed elevated blood [pressure]", ["elevated blood pressure"]),
        (
            "1. Chronic [hepatitis] C; (right-sided [weakness])",
            ["Chronic hepatitis C", "right-sided weakness"],
        ),
        ("The pathology specimen [revealed] it", ["revealed"]),
        ("Surgery prevents [this] of course; the wound [looks] well", ["this", "looks"]),
        ("B-cell [ALL]", ["B-cell ALL"]),
        ("[hepatitis] A, [Influenza] A, [cough] A lot", ["hepatitis A", "Influenza A", "cough"]),
        ("A hepatitis A [vaccine]", ["hepatitis A vaccine"]),
        ("HER2+ [cancer], ER+/HER2- [cancer|e2]", ["HER2+ cancer", "ER+/HER2- cancer"]),
        ("HPI- chest [pain], 2+ [edema]", ["chest pain", "edema"]),
    ],
)
def test_phrases(marked, source, expected):
    document = marked(source)
    found = event_phrases(document.text, document.spans).values()
    assert [document.text[start:end] for start, end in found] == expected


@given(
    st.lists(st.sampled_from(["left", "pain", "of", "no", "type", "2", "\n", ",", "🙂"])), st.data()
)
def test_a_phrase_holds_its_head_and_no_other_span_line_or_negation(words, data):
    heads = data.draw(st.sets(st.integers(0, 12)))
    text, spans = "", []
    for index, word in enumerate(words):
        if index in heads:
            word = f"head{index}x"
            spans.append(Span(word, "EVENT", len(text), len(text) + len(word)))
        text += f"{word} "
    phrases = event_phrases(text, spans)
    assert list(phrases) == [span.span_id for span in spans]
    for head, (start, end) in phrases.items():
        phrase = text[start:end]
        assert head in phrase and phrase.count("head") == 1
        assert not {"no", ","} & set(phrase.split()) and "\n" not in phrase
