import dataclasses
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.core.conversion import Operator, convert, has_cycle
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Edge, Link, Span

SPANS = (
    Span("doc", "DOCTIME"),
    *(
        Span(name, "EVENT", 10 * n, 10 * n + 1, attributes={"doc_time_rel": "BEFORE/OVERLAP"})
        for n, name in enumerate("abcde")
    ),
    Span("t", "TIMEX3", 2, 3, attributes={"class": "DATE"}),
    Span("u", "TIMEX3", 42, 43, attributes={"class": "DATE"}),
    Span("span", "TIMEX3", 50, 51, attributes={"class": "DURATION"}),
)


def document(*links, **fields):
    tlinks = tuple(
        Link(f"l{number}", source, target, label)
        for number, (source, label, target) in enumerate(map(str.split, links))
    )
    return Document("d", None, None, SPANS, tlinks=tlinks, **fields)


def linked(converted):
    """The edges that do not come from a default."""
    return {
        f"{edge.parent_id} {edge.label} {edge.child_id}": edge.origin
        for edge in converted.edges
        if edge.origin not in ("default", "doc_time_rel")
    }


def outcomes(converted):
    return [(link.outcome, link.entailed) for link in converted.tlinks]


def test_with_no_links_everything_hangs_on_doctime_or_root():
    edges = convert(document())[0].edges
    assert edges[:3] == (
        Edge("doc", "timex", None, "Depend-on", origin="default"),
        Edge("a", "timex", "doc", "AFTER/OVERLAP", origin="doc_time_rel"),
        Edge("a", "event", None, "Depend-on", origin="default"),
    )
    assert [edge.parent_id for edge in edges[-3:]] == ["doc", "doc", None]


def test_unannotated_links_give_no_row_that_says_no_reference_event():
    assert {edge.slot for edge in convert(document(links_annotated=False))[0].edges} == {"timex"}


def test_the_papers_first_example():
    # c is the colonoscopy; a the mass, b "seen" and d the bleeding.
    converted, _ = convert(document("a NOTED-ON c", "c CONTAINS b", "d NOTED-ON c"))
    assert set(linked(converted)) == {"c NOTED-ON-INV a", "c CONTAINS b", "c NOTED-ON-INV d"}
    assert [link.outcome for link in converted.tlinks] == ["reversed", "kept", "reversed"]


def test_the_papers_second_example():
    converted, _ = convert(document(*(f"{name} BEFORE a" for name in "bcde")))
    assert set(linked(converted)) == {f"a AFTER {name}" for name in "bcde"}


def test_a_repeated_link_does_not_count_towards_reversal():
    converted, _ = convert(document("a BEFORE b", "a BEFORE b", "b AFTER a", "a OVERLAP b"))
    assert set(linked(converted)) == {"a BEFORE b"}
    assert outcomes(converted) == [
        ("kept", None),
        ("duplicate", True),
        ("duplicate", True),
        ("other-label", False),
    ]


def test_dropped_links_say_why_and_whether_they_still_follow():
    links = (
        "a CONTAINS b",
        "b CONTAINS c",
        "a CONTAINS c",
        "c OVERLAP c",
        "a BEFORE x",
        "a NEAR b",
    )
    assert outcomes(convert(document(*links))[0])[2:] == [
        ("other-parent", True),
        ("self-link", False),
        ("dangling", False),
        ("unknown-label", False),
    ]
    cycle = convert(document("a CONTAINS b", "b CONTAINS c", "c CONTAINS a"))[0]
    assert outcomes(cycle)[2] == ("cycle", False)


def test_the_reference_time_of_an_event():
    links = ["a BEGINS-ON t", "t BEFORE b", "u CONTAINS b", "t CONTAINS d", "u CONTAINS d"]
    converted, (ambiguity,) = convert(document(*links))
    assert linked(converted) == {
        "t BEGINS-ON-INV a": "link",
        "u CONTAINS b": "contains",
        "u CONTAINS d": "priority",
    }
    assert [each.source for each in ambiguity.candidates] == ["u", "t"]
    assert linked(convert(document(*links), choices={"d": "t"})[0])["t CONTAINS d"] == "review"
    declined = convert(document(*links), choices={"d": "none"})[0]
    assert linked(declined)["doc AFTER/OVERLAP d"] == "review"
    assert [link.outcome for link in declined.tlinks[3:]] == ["other-parent"] * 2


def test_the_reference_time_of_a_time():
    operators = [
        Operator("u", "BEFORE", "a"),
        Operator("t", "AFTER", "u"),
        Operator("span", "AFTER", "doc"),
    ]
    assert linked(convert(document("t CONTAINS a"), operators)[0]) == {
        "t CONTAINS a": "link",
        "t BEFORE u": "scate",
    }
    converted, _ = convert(document("t CONTAINS span"))
    assert linked(converted) == {"span CONTAINS-INV t": "link"}


INTERVALS = list(combinations(range(5), 2))
MEANINGS = {
    "BEFORE": lambda p, c: p[1] < c[0],
    "AFTER": lambda p, c: c[1] < p[0],
    "OVERLAP": lambda p, c: p[0] < c[1] and c[0] < p[1],
    "CONTAINS": lambda p, c: p[0] < c[0] and c[1] < p[1],
    "CONTAINS-INV": lambda p, c: c[0] < p[0] and p[1] < c[1],
    "CONTAINS-SUBEVENT": lambda p, c: p[0] <= c[0] and c[1] <= p[1],
    "CONTAINS-SUBEVENT-INV": lambda p, c: c[0] <= p[0] and p[1] <= c[1],
    "NOTED-ON": lambda p, c: p[0] <= c[0] <= p[1],
    "NOTED-ON-INV": lambda p, c: c[0] <= p[0] <= c[1],
    "BEGINS-ON": lambda p, c: c[0] <= p[0] <= c[1],
    "BEGINS-ON-INV": lambda p, c: p[0] <= c[0] <= p[1],
    "ENDS-ON": lambda p, c: c[0] <= p[1] <= c[1],
    "ENDS-ON-INV": lambda p, c: p[0] <= c[1] <= p[1],
}
names = st.sampled_from([span.span_id for span in SPANS])
links = st.lists(
    st.tuples(names, st.sampled_from(list(MEANINGS)), names).map(" ".join), max_size=14
)


@given(links)
@settings(max_examples=300)
def test_reversal_never_changes_what_a_link_means(written):
    converted, _ = convert(document(*written))
    edges = {(edge.parent_id, edge.child_id): edge for edge in converted.edges}
    held = [link for link in converted.tlinks if link.outcome in ("kept", "reversed")]
    assert len(held) == len(linked(converted))
    for link, (source, target) in product(held, product(INTERVALS, repeat=2)):
        step = 1 if link.outcome == "kept" else -1
        edge = edges[(link.source_id, link.target_id)[::step]]
        assert MEANINGS[edge.label](*(source, target)[::step]) == MEANINGS[link.label](
            source, target
        )


@given(links, st.randoms())
@settings(max_examples=300)
def test_the_graph_is_whole_acyclic_and_the_same_in_any_order(written, random):
    original = document(*written)
    converted, _ = convert(original)
    assert len({(edge.child_id, edge.slot) for edge in converted.edges}) == len(SPANS) + 5
    assert not has_cycle(converted.edges)
    shuffled = dataclasses.replace(original, tlinks=random.sample(original.tlinks, len(written)))
    again, _ = convert(shuffled)
    assert (again.edges, set(again.tlinks)) == (converted.edges, set(converted.tlinks))
