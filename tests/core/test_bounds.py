import datetime
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.bounds import DayNetwork

DAYS = [datetime.date(2020, 1, day) for day in range(1, 6)]
FIXED = {"a": DAYS[1], "b": DAYS[2], "c": DAYS[3]}
point = st.sampled_from("abcxyz")


@given(st.lists(st.lists(st.tuples(point, point), min_size=1, max_size=2), max_size=8))
def test_bounds_and_refusals_match_brute_force(groups):
    network = DayNetwork()
    for name, day in FIXED.items():
        network.fix(name, day)
    worlds = [FIXED | dict(zip("xyz", days, strict=True)) for days in product(DAYS, repeat=3)]
    for group in groups:
        left = [world for world in worlds if all(world[a] <= world[b] for a, b in group)]
        assert network.accept(group) == bool(left)
        worlds = left or worlds
    for name in "xyz":
        lower, upper = network.bounds(name)
        days = [world[name] for world in worlds]
        assert (lower or DAYS[0], upper or DAYS[-1]) == (min(days), max(days))
