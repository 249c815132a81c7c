from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.core.decoding import ROOT, Option, decode


@st.composite
def graphs(draw):
    size, score = draw(st.integers(0, 5)), st.integers(-9, 9)
    return [
        [
            Option(ROOT, draw(score) - 8),
            *(Option(other, draw(score)) for other in range(size) if draw(st.integers(0, 3))),
        ]
        for _ in range(size)
    ]


def is_acyclic(options, picks):
    for node in range(len(options)):
        for _ in options:
            node = ROOT if node == ROOT else options[node][picks[node]].parent
        if node != ROOT:
            return False
    return True


def total(options, picks):
    return sum(row[pick].score for row, pick in zip(options, picks, strict=True))


@given(graphs())
@settings(max_examples=400)
def test_decoding_matches_brute_force(options):
    every = product(*(range(len(row)) for row in options))
    best = max(total(options, picks) for picks in every if is_acyclic(options, picks))
    picks = decode(options)
    assert is_acyclic(options, picks)
    assert total(options, picks) == best


def test_a_cycle_is_broken_where_it_costs_least():
    options = [[Option(ROOT, 0), Option(1, 10)], [Option(ROOT, 8), Option(0, 10)]]
    assert decode(options) == [1, 0]


def test_thousands_of_nested_cycles_need_no_recursion():
    size = 5000
    options = [
        [Option(ROOT, -100), *(Option(n, 1) for n in (node - 1, node + 1) if 0 <= n < size)]
        for node in range(size)
    ]
    assert total(options, decode(options)) == size - 1 - 100
