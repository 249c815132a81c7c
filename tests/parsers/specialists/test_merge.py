from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.closure import as_i2b2, constraints
from tdg_spark.core.conversion import has_cycle
from tdg_spark.parsers.specialists.merging import Proposal, as_graph, merge

LABELS = ["BEFORE", "AFTER", "OVERLAP", "SIMULTANEOUS", "CONTAINS", "BEGINS-ON", "ENDS-ON-INV"]
PROPOSALS = st.lists(
    st.builds(
        lambda ends, label, sure: Proposal(ends[0], label, ends[1], sure, "local", None),
        st.permutations("abcde"),
        st.sampled_from(LABELS),
        st.floats(0, 1),
    ),
    max_size=14,
)


def possible(statements):
    """Floyd-Warshall, where an "earlier" arc weighs -1: a negative cycle is a contradiction."""
    arcs = {}
    for first, order, second in (each for it in statements for each in constraints(it)):
        arcs[first, second] = min(arcs.get((first, second), 0), -(order == "<"))
    points = {point for pair in arcs for point in pair}
    for middle, first, last in product(points, repeat=3):
        if (first, middle) in arcs and (middle, last) in arcs:
            through = arcs[first, middle] + arcs[middle, last]
            arcs[first, last] = min(arcs.get((first, last), 0), through)
    return all(arcs.get((point, point), 0) == 0 for point in points)


@given(PROPOSALS, st.booleans())
def test_the_merge_drops_only_what_contradicts_surer_links(proposals, is_i2b2):
    def holds(links):
        distinct = all(
            {a.source, a.target} != {b.source, b.target} for a, b in combinations(links, 2)
        )
        return distinct and possible([as_i2b2(it[:3]) if is_i2b2 else it[:3] for it in links])

    kept = merge(proposals, is_i2b2)
    assert holds(kept)
    for dropped in (each for each in proposals if each not in kept):
        assert not holds([*(it for it in kept if it.confidence >= dropped.confidence), dropped])


def test_overlap_is_an_equivalence_only_for_i2b2():
    links = [("a", "OVERLAP", "b", 0.9), ("b", "OVERLAP", "c", 0.8), ("a", "BEFORE", "c", 0.7)]
    proposals = [Proposal(*link, "local", None) for link in links]
    assert [len(merge(proposals, is_i2b2)) for is_i2b2 in (False, True)] == [3, 2]


@given(PROPOSALS)
def test_links_become_a_whole_graph(marked, proposals):
    graph = as_graph(marked("[a] [b] {c} [d] {e}"), merge(proposals, False))
    assert len(graph.edges) == 9 and not has_cycle(graph.edges)
    linked = (edge for edge in graph.edges if edge.parent_id not in (None, "doctime"))
    assert all(edge.confidence is not None for edge in linked)
