import pytest

from tdg_spark.text.times.figures import is_figure


def judged(marked):
    return is_figure(
        marked.replace("{", "").replace("}", ""), marked.index("{"), marked.index("}") - 1
    )


@pytest.mark.parametrize(
    "marked",
    [
        *("Pain is down to {4/10}", "{3/6} systolic murmur", "1 {1/2}", "Started {1/2} NS"),
        *("for {6/10} back pain", "Heparin {2000} units", "lipase {1990}", "bed {2012}"),
        *("Call {555-2020}.", "Pulses {2/2}.", "Apgars {7/8/10}", "MRN {11-30-62}"),
        *("Cycle {3/6} given", "cycle #{3/6}", "Had {3/6} cycles", "Day {3/7} of cefazolin"),
        *("Fraction {12/25}", "Infusion {2/3} of iron", "Dose {2/3} today", "On {D5} LR"),
        *("Lymph nodes positive {3/38}.", "Adenocarcinoma, pT3N1 ({2/41})"),
        *("Discussed with {April}.", "His wife {May} drove", "Dr. {August}", "{June} Okafor, RN"),
        *("{April}, her niece, visited", "{June} says he fell", "Nurse {Summer} called"),
        *("He {may} walk", "{May} resume work", "O2 {sat} 91%", "had a {fall}", "Per {MAR}"),
    ],
)
def test_no_date(marked):
    assert judged(marked)


@pytest.mark.parametrize(
    "marked",
    [
        *("Pain on {4/10}", "Admitted {4/12} with chest pain", "Chest pain began {3/10}."),
        *("Blood pressure checked {4/10}.", "MRI {3/14} of the brain.", "Clinic {5/6} back pain"),
        *("hospital day 2 {3/14}.", "Admitted {5/2} NS bolus given.", "Seen on {5/2} U of M"),
        *(
            "Last dose {2/4}.",
            "Cycle 2 {3/4}",
            "Infusion {2/3} was uneventful",
            "Second dose {3/9}",
        ),
        *("Seen in {June}, the nurse said.", "Due by {April}.", "Smaller compared with {June}."),
        *("Axillary nodes removed {3/12}.", "Sentinel node biopsy {6/58}.", "T2N1 {3/99}"),
        *("Fell last {fall}", "worse in the {spring}", "CT {May} showed a mass", "on {sat}"),
    ],
)
def test_date(marked):
    assert not judged(marked)
