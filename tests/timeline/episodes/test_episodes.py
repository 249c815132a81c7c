import pytest

from tests.timeline.episodes.one_line import day, episodes, told


def test_an_operation_is_one_row_and_its_own_note_dates_it():
    (row,) = episodes(
        "23-03-14 Operation: [right hemicolectomy] | on=23-03-14",
        "23-03-21 s/p [R colectomy] | about=23-03-20",
        "23-05-01 Well since the [surgery]",
        "24-04-09 He had a [colectomy] on 3/24/2023 | on=23-03-24",
    )
    assert (row.event, row.concept_id, row.side) == ("right hemicolectomy", "Colectomy", "right")
    assert row.earliest == row.latest == row.likely_date == day("23-03-14")
    assert row.conflicting
    assert [it.disagrees for it in row.mentions] == [False, False, False, True]


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        pytest.param(
            [
                "21-01-01 [left TKA] | on=19-05-01",
                "21-01-01 Then [right TKA] | on=19-06-01",
                "22-01-01 His [TKA] on 6/1/19 | on=19-06-01",
            ],
            ["left TKA 19-05-01..<21-01-01", "right TKA 19-06-01..<21-01-01"],
            id="sides",
        ),
        pytest.param(
            ["23-03-01 [Colectomy] | on=23-03-01", "23-04-01 Redo [colectomy] | on=23-04-01"],
            ["Colectomy 23-03-01..23-03-01", "colectomy 23-04-01..23-04-01"],
            id="two operative notes",
        ),
        pytest.param(
            [
                "23-01-05 Has [T2DM] | now",
                "23-03-21 His [DM2] was controlled | about=23-03-15",
                "26-01-01 Had [diabetes] in the past",
            ],
            ["T2DM <23-01-05.."],
            id="a chronic illness does not end at discharge",
        ),
        pytest.param(
            [
                "23-01-05 Meds: [metformin] | now",
                "23-03-21 [Metformin] was continued | about=23-03-15",
                "24-01-05 Meds: [metformin] | now",
            ],
            ["metformin <23-01-05.."],
            id="a standing drug",
        ),
        pytest.param(
            [
                "23-05-01 Started [Xeloda] | on=23-04-25 now",
                "23-06-10 Cycle 3 of [capecitabine] was on 6/6 | on=23-06-06",
                "23-08-01 She stopped [chemo] on 7/20 | stop=23-07-20",
                "23-09-07 Meds: [Xeloda] 1500 mg | now",
            ],
            ["Xeloda 23-04-25..23-07-20!"],
            id="a stated stop beats a list",
        ),
        pytest.param(
            [
                "23-05-01 Started [Xeloda] | on=23-04-25 now",
                "23-06-01 Stopped [Xeloda] | stop=23-06-01",
                "23-09-07 Restarted [capecitabine] | on=23-09-01 now",
            ],
            ["Xeloda 23-04-25..23-06-01", "capecitabine 23-09-01.."],
            id="a second course",
        ),
        pytest.param(
            [
                "23-05-01 Started [Xeloda] | on=23-04-25 now",
                "23-06-01 [Xeloda] was held | stop=23-06-01",
                "23-06-10 Meds: [capecitabine] | now",
            ],
            ["Xeloda 23-04-25.."],
            id="a hold",
        ),
        pytest.param(
            [
                "23-05-01 Started [Xeloda] | on=23-04-25 now",
                "23-07-01 Switched from [capecitabine] | stop=23-06-20",
                "23-07-01 It was switched to [5-FU] | on=23-06-20 now",
            ],
            ["Xeloda 23-04-25..23-06-20", "5-FU 23-06-20.."],
            id="a switch to a drug that the vocabulary puts above it",
        ),
        pytest.param(
            [
                "23-01-10 [Pneumonia] | on=23-01-08 now",
                "23-02-01 The [pneumonia] cleared | stop=23-01-20",
                "23-03-10 [Recurrent pneumonia] | now",
                "24-01-01 [Pneumonia] last January | on=23-01-08",
            ],
            ["Pneumonia 23-01-08..23-01-20", "Recurrent pneumonia <23-03-10.."],
            id="two bouts",
        ),
        pytest.param(
            [
                "23-02-21 Colonoscopy showed a [colon mass] | about=23-02-16",
                "23-02-21 Pathology showed [adenocarcinoma] | about=23-02-21",
                "23-03-21 Has [colon cancer] | now",
                "25-01-01 A new [colon mass] | about=25-01-01",
            ],
            ["colon cancer 23-02-16..", "colon mass 25-01-01..25-01-01"],
            id="a cancer begins when it is found",
        ),
    ],
)
def test_rows_and_dates(lines, rows):
    assert told(*lines) == rows


@pytest.mark.parametrize(
    ("phrases", "rows"),
    [
        (["PE", "segmental PE"], 1),
        (["diabetes", "T2DM"], 1),
        (["diabetes", "diabetic neuropathy"], 2),
        (["hypertension", "pulmonary hypertension"], 2),
        (["hip pain", "knee pain", "pain"], 3),
        (["colon cancer", "breast cancer", "adenocarcinoma"], 3),
        (["colon cancer", "liver mass"], 2),
        (["Xeloda", "5-FU", "chemo"], 3),
        (["Xeloda", "dose"], 1),
        (["CT head", "CT chest"], 2),
        (["CT head", "CT"], 1),
    ],
)
def test_a_vaguer_word_joins_only_the_one_thing_that_it_can_mean(phrases, rows):
    assert len(episodes(*(f"23-01-01 Has [{it}] | now" for it in phrases))) == rows


def test_a_prescription_gives_a_best_guess_and_no_bound():
    _, taken = episodes(
        "23-01-05 Start [metformin] tomorrow | plan=23-01-06", "23-03-01 Meds: [metformin] | now"
    )
    assert (taken.earliest, taken.likely_date) == (None, day("23-01-06"))
