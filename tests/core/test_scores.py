from tdg_spark.core.records import Parse
from tdg_spark.core.scores import Counts, score
from tdg_spark.formats.markup import read_markup


def test_counts_add_up_and_are_defined_when_empty():
    counts = Counts(4, 2, 1) + Counts(2, 2, 2)
    assert (counts.precision, counts.recall, counts.f1) == (0.75, 0.5, 0.6)
    assert (Counts().f1, Counts(gold=3).f1, Counts(predicted=3).f1) == (1, 0, 0)


def test_items_count_only_with_exact_offsets():
    gold = read_markup("d", "a:\n\nNo chest [pain|O neg] or [cough|O neg in:t] {today|DATE #t}")
    guess = read_markup("d", "a:\n\nNo [chest pain|O neg] or [cough|B in:t] {today|DATE #t}")
    counts = score([gold], [Parse((), guess.spans, guess.edges, ())])
    assert counts["event"] == Counts(2, 2, 1)
    assert counts["time"] == Counts(1, 1, 1)
    assert counts["negated"] == Counts(2, 1, 0)
    assert counts["doc_time_rel"] == Counts(2, 2, 0)
    assert counts["timex_edge"] == Counts(3, 3, 2)
