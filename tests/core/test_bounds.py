import datetime
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.bounds import DayNetwork, Gap, LikelyDays

DAYS = [datetime.date(2020, 1, day) for day in range(1, 12)]
FIXED = {"a": DAYS[4], "b": DAYS[5], "c": DAYS[6]}
point = st.sampled_from("abcxyz")
gap = st.builds(Gap, point, point, st.none() | st.integers(-1, 1), st.none() | st.integers(-1, 1))


def holds(gap, world):
    days = (world[gap.second] - world[gap.first]).days
    return (gap.least is None or gap.least <= days) and (gap.most is None or days <= gap.most)


@given(st.lists(st.lists(gap, min_size=1, max_size=2), max_size=8))
def test_bounds_and_refusals_match_brute_force(groups):
    network = DayNetwork()
    for name, day in FIXED.items():
        network.fix(name, day)
    worlds = [FIXED | dict(zip("xyz", days, strict=True)) for days in product(DAYS, repeat=3)]
    for group in groups:
        left = [world for world in worlds if all(holds(gap, world) for gap in group)]
        assert network.accept(group) == bool(left)
        worlds = left or worlds
    for name in "xyz":
        lower, upper = network.bounds(name)
        days = [world[name] for world in worlds]
        assert lower == min(days) if lower else min(days) < DAYS[3]
        assert upper == max(days) if upper else max(days) > DAYS[-4]


@given(st.lists(st.tuples(point, point, st.integers(-9, 9)), max_size=9))
def test_the_first_guess_about_two_days_stands(guesses):
    likely, standing = LikelyDays(), []
    for first, second, days in guesses:
        known = likely.between(first, second)
        likely.guess(first, second, days)
        standing.append((first, second, days if known is None else known))
    assert all(likely.between(first, second) == days for first, second, days in standing)
