import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.concepts.abbreviations import defined_abbreviations
from tdg_spark.concepts.wording import name_key, side, sites


@pytest.mark.parametrize(
    "names",
    [
        "Diabetes Mellitus, Type 2|type II diabetes mellitus|TYPE TWO DIABETES-MELLITUS",
        "cancer of the colon|colonic cancers|malignant tumour of colon",
        "gastro-oesophageal haemorrhage|gastroesophageal hemorrhage",
        "Ménière’s disease|Menieres disease|Meniere disease",
        "β-thalassaemia|beta thalassemia",
        "renal metastases|kidney metastasis",
        "non-small cell|nonsmall cell|cell, non small",
        "cephalexin sulphate|cefalexin sulfate",
        "vitamin B12|vit B 12",
    ],
)
def test_spellings_share_a_key(names):
    assert len(set(map(name_key, names.split("|")))) == 1


@pytest.mark.parametrize(
    "names",
    [
        "non-Hodgkin small cell|Hodgkin non-small cell",
        "H1N5|H5N1",
        "hepatitis A|hepatitis",
        "ileum|ilium",
        "IBS|IB",
        "colon cancer|colon tumor",
    ],
)
def test_other_things_do_not(names):
    assert len(set(map(name_key, names.split("|")))) == 2


@pytest.mark.parametrize(
    ("expected", "phrases"),
    [
        ("right", "lap R hemicolectomy|Rt knee|pain (R)|RLL pneumonia|right-sided weakness"),
        ("left", "L knee|L. hip|LLE edema|swelling on the left"),
        ("bilateral", "b/l edema|bilat TKA|both knees|left and right hips|BLE edema"),
        (None, "R-CHOP|2 L oxygen|L5 fracture|L-dopa|left-to-right shunt|RT PCR|Humulin R|bright"),
    ],
)
def test_side(expected, phrases):
    assert {it: side(it) for it in phrases.split("|") if side(it) != expected} == {}


def test_sites():
    assert sites("renal ultrasound") == sites("ultrasound of both kidneys") != sites("leg swelling")
    assert sites("CT chest, abdomen") > sites("abdominal CT") > sites("CT") == frozenset()


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("LLE DVT", {"leg"}),
        ("DVT of the left lower extremity", {"leg"}),
        ("RUL nodule", {"upper lobe", "lung"}),
        ("intra-hepatic abscess", {"liver"}),
        ("subhepatic abscess", {"subhepatic"}),
        ("UGIB", {"upper gastrointestinal"}),
        ("upper GI bleed", {"upper gastrointestinal"}),
        ("subcutaneous heparin", set()),
        ("Fractures, Bone", set()),
    ],
)
def test_a_site_has_one_name_and_brings_its_organ(phrase, expected):
    assert sites(phrase) == expected


def test_a_note_defines_abbreviations():
    text = (
        "She has a large pericardial effusion (PE), an electrocardiogram (ECG; normal), "
        "myotonic dystrophy (DM) and MS (mitral stenosis). Drugs (IV) gave relief (Fig) twice."
    )
    assert defined_abbreviations(text) == {
        "PE": "pericardial effusion",
        "ECG": "electrocardiogram",
        "DM": "myotonic dystrophy",
        "MS": "mitral stenosis",
    }


@given(st.text(st.sampled_from("AaBbs2 -(),.'\nµİß\ud800\0"), max_size=30), st.data())
def test_any_text_and_offsets_can_be_linked(linker, text, data):
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    phrases = [(*each, None) for each in data.draw(st.lists(offsets, max_size=3))]
    assert len(linker.link_note(text, phrases)) == len(phrases)
