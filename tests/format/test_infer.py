import random

import pytest

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.infer.clues import Clues, clues_in
from judge.format.infer.draft import drafts, guesses
from judge.format.infer.search import Support
from judge.format.infer.trials import Stop, support_from
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import validate
from judge.model.problem import Excerpt


def drafted(*samples, source=""):
    inputs = [each.replace("|", "\n").encode() + b"\n" for each in samples]
    return drafts(inputs, clues_in([source]))


@pytest.mark.parametrize(
    ("samples", "draft"),
    [
        (["3|7 20 7", "5|9 8 30 1 1"], "n: 3..5|a[n]: 1..30"),
        (["4|2 4 1 3", "3|3 1 2"], "n: 3..4|a[n]: permutation"),
        (["5|2 1|3 2|2 4|5 4", "3|1 2|3 1"], "n: 3..5|tree n"),
        (["2 3|#..|..#", "3 2|##|..|.#"], "n: 2..3, m: 2..3|repeat n:|  s: [#.]{m}"),
        (["2|2|50 50|3|70 60 90"], "t: 1..2|repeat t:|  n: 2..3|  a[n]: 50..90"),
        (["50 90|70 20|50 90|0 0"], 'repeat 3..3 until "0 0":|  x: 50..70, y: 20..90'),
        (["(())()", "()"], "s: brackets{2..6}"),
        (["4|0110", "2|01"], "n: 2..4|s: [01]{n}"),
        (["12:30", "09:45"], "s: /[01][29]:[34][05]/"),
        (
            ["4|add 50|pop|add 70|pop"],
            'n: 4..4|repeat n:|  one of:|    "add", x: 50..70|    "pop"',
        ),
    ],
)
def test_the_first_draft_keeps_to_the_samples(samples, draft):
    assert drafted(*samples)[0].replace("\n", "|") == draft


def test_a_solution_gives_names_and_says_that_it_reads_to_the_end():
    assert drafted("2|5 9", source="cin >> size;")[0].startswith("size: 2..2")
    assert drafted("7 9|30 4", source="for line in sys.stdin:")[0].startswith("repeat 2..2")
    assert not drafted("7 9|30 4")[0].startswith("repeat")


def test_a_fixed_array_caps_the_widest_draft():
    assert drafted("2|5 9", "3|1 1 1", source="int a[305];")[-1].startswith("n: 1..300")


def test_samples_of_no_shape_give_no_draft():
    assert drafted("1 2||3 4 5|||x", "y") == []


@pytest.mark.parametrize("seed", range(60))
def test_any_draft_takes_its_samples_and_what_it_makes(seed):
    chance = random.Random(seed)
    pool = chance.sample(
        ["1", "2", "3", "0", "-4", "10", "2.5", "ab", "#.", '"', "07", "é", "["], 5
    )
    widths = [chance.randint(1, 3) for _ in range(chance.randint(1, 5))]
    inputs = [
        "".join(" ".join(chance.choices(pool, k=width)) + "\n" for width in widths).encode()
        for _ in range(2)
    ]
    found = drafts(inputs, Clues())
    assert found
    for format in (parse_format(Excerpt(each)) for each in found):
        for data in (*inputs, format.render(generate(format, seed, Wish(8)))):
            validate(format, data)


def test_positions_stay_positions_in_the_widest_draft():
    widest = parse_format(Excerpt(drafted("5 2|70 10 30 90 20|1 3|4 5")[-1]))
    for seed in range(30):
        (n, _), _, *queries = (
            [*map(int, line.split())]
            for line in widest.render(generate(widest, seed, Wish(9))).splitlines()
        )
        assert all(1 <= low <= high <= n for low, high in queries)


def test_an_array_and_then_edges_are_not_kinds_of_query():
    assert "graph n m" in drafted("4 3 1|9 3 1 1|0 1|0 2|1 3")[0]


def test_keywords_in_capitals_stay_in_every_draft():
    assert all(draft.endswith("JAN|NOV|OCT") for draft in drafted("10 OCT", "2 JAN", "29 NOV"))


def test_the_middle_draft_widens_counts_but_stays_near_the_values():
    assert drafted("3|7 21 7", "5|9 8 20 1 1")[1] == "n: 3..20\na[n]: 1..30"


def test_a_value_that_no_element_of_an_array_passes_stays_so():
    assert drafted("3|10 8 70|72", "2|30 50|51")[0].endswith("x: max(51, max(a))..72")


def test_vertices_are_bounded_by_the_value_that_they_reach():
    draft = drafted("4 6|0 1|1 2|3 3|2 0|1 3|0 3", "3 4|0 1|1 2|2 0|2 2")[0]
    assert draft.endswith("x: 0..n-1, y: 0..n-1")


def test_the_names_of_records_stay_distinct_and_short():
    for draft in drafted("3|ann 50|bertha 50|carl 70", "2|dora 90|ed 50")[:2]:
        assert "s: [a-z]{2..6} distinct, x:" in draft


def test_a_first_column_that_never_repeats_is_distinct_in_the_narrowest_draft():
    narrow, wider, _ = drafted("7|70 5|20 5|90 5|30 60|50 5|80 5|40 5")
    assert "x: 20..90 distinct" in narrow and "x: 1..90, " in wider


@pytest.mark.parametrize(
    ("source", "largest"),
    [
        ("", 10**18),
        ("int main() { int n; }", 10**9),
        ("int main() { long n; }", 10**18),
        ("using ll = long long;\nint main() { int n; }", 10**9),
        ("using ll = long long;\nint main() { ll n; }", 10**18),
        ("typedef long long ll;\nint main() { int n; }", 10**9),
        ("typedef long long ll;\ntypedef ll T;\nint main() { T n; }", 10**18),
        ("typedef long long ll, LL;\nint main() { ll n; }", 10**18),
        ("typedef struct { long long v; } P;\nint main() { P p; }", 10**18),
        ("#define ll long long\nint main() { int n; }", 10**9),
        ("#define int long long\nint main() { int n; }", 10**18),
    ],
)
def test_a_lone_number_gets_huge_unless_the_sources_have_only_32_bits(source, largest):
    assert guesses([b"7\n"], clues_in([source]))[-1].text == f"x: 1..{largest}"


def test_lines_of_text_are_counted_although_the_solution_reads_to_the_end():
    samples = "24 3|one two three four|five|six seven", "8 1|eight nine ten eleven twelve"
    assert "repeat n:" in drafted(*samples, source="for line in sys.stdin:")[0]


def test_three_weighted_edges_are_no_square_table():
    assert "graph" in drafted("3 3|0 1 2|2 1 -2|0 2 3")[0]


def test_balanced_brackets_stay_so_in_every_draft():
    assert all("brackets" in draft for draft in drafted("(()())(()())", "()(())()"))


def test_the_guess_for_speed_has_many_numbers_and_words_that_stay_short():
    [long] = [each for each in guesses([b"2\nab 5\nc 17\n"], Clues()) if each.is_for_speed]
    assert long.text.startswith("n: 2..200000\n") and long.text.endswith("x: 5..200000")
    assert long.text.count("200000") == 2


@pytest.mark.parametrize(
    ("source", "capacity"),
    [
        ("int a[305];", 300),
        ("const int MAXN = 1e5; int a[MAXN + 5];", 100_000),
        ("#define N 5010\nint a[2 * N];", 5000),
        ("const int INF = 2147483647;", None),
        ("const int MOD = 10007; int a[n];", None),
    ],
)
def test_only_a_constant_that_sizes_an_array_is_a_capacity(source, capacity):
    assert clues_in([source]).capacity == capacity


def test_words_that_a_solution_spells_out_are_keywords_in_every_draft():
    source = 'if unit == "days": pass'
    assert all(each.endswith("days|weeks") for each in drafted("3 days", "9 weeks", source=source))
    assert "{" in drafted("3 days", "9 weeks")[0]


def test_a_single_word_in_capitals_becomes_a_string_in_the_widest_draft():
    assert drafted("ACGT", "AGAGA", "GATTACA")[-1] == "s: [ACGT]{1..1000}"


def test_opposite_edges_keep_a_graph_directed_in_every_draft():
    texts = drafted("4 5|1 2|1 3|2 4|4 2|4 3", "5 4|1 3|2 3|4 2|5 1")
    assert len(texts) == 3 and all("simple directed" in text for text in texts)


def test_small_coordinates_are_no_kinds_of_query():
    assert "one of" not in drafted("5|0 0 1|0 1 -1|1 2 2|1 -2 0|2 4 1")[0]


def test_reals_are_widened_unless_they_may_be_probabilities():
    assert drafted("3|1.5 2.5 4.0")[-1].endswith("1.0..1000000.0")
    assert drafted("3|0.5 0.2 0.9")[-1].endswith("0.2..1.0")


@pytest.mark.parametrize(
    ("samples", "part"),
    [
        (["5|0 1 0 3", "3|0 0"], "a[n-1]: 0..index-1"),
        (["6 4|1 2|1 3|4 5|4 6", "11 8|1 2|1 4|1 5|2 3|6 5|7 5|8 9|8 10"], "simple acyclic"),
        (["3 4|1 2|2 3|2 1|1 2", "4 2|1 4|3 2"], "where u != v"),
        (["3|9.90 8.85|9.69 8.72|9.58 8.43", "3|5.60 4.92|5.14 4.19|5.00 4.99"], "where y <= x"),
        (["4|2h Th 8c Qh", "7|9d As 2s Qd 2c Jd 8h"], "/ distinct"),
        (["7 3|1 70|7 20|5 90"], "x: 1..n"),
    ],
)
def test_a_rule_that_the_samples_show_well_stays_in_the_wider_draft(samples, part):
    assert part in drafted(*samples)[1]


def test_bits_are_no_parents():
    assert drafted("6|0 1 1 0 1", "4|0 0 1")[0].endswith("a[n-1]: 0..1")


def test_a_real_is_not_compared_with_a_word_that_looks_like_one():
    found = drafted("6|01.50 10.0|02.20 20.5|03.90 33.1|04.10 14.5|05.30 7.5|06.40 9.9")
    assert found and not any("where" in draft for draft in found)


def test_the_widest_draft_doubts_the_order_of_a_few_reals():
    *_, wider, widest = drafted("6|1.5 10.0|2.2 20.5|3.9 33.1|4.1 14.5|5.3 7.5|6.4 9.9")
    assert "where y >= x" in wider and "where" not in widest


def test_tiny_weights_are_no_vertices():
    first = "4 6|1 2 2|2 3 1|3 4 1|4 1 2|1 3 0|2 4 0"
    second = "5 6|1 2 1|2 3 0|2 4 1|2 5 1|4 5 1|1 5 2"
    assert all(draft.endswith("x: 0..2") for draft in drafted(first, second)[:2])


class CountingReader:
    """Reads a first number, and then as many values as a function of it says."""

    def __init__(self, wanted):
        self.wanted = wanted

    def stop_in(self, data):
        first, *values = data.split()
        surplus = len(values) - self.wanted(int(first))
        if surplus == 0:
            return Stop.AT_THE_END
        return Stop.EARLY if surplus > 0 else Stop.BEYOND


class ScriptedReader:
    def __init__(self, stops):
        self.stops = iter(stops)

    def stop_in(self, data):
        return next(self.stops)


def test_a_shape_whose_inputs_are_too_short_gives_way_to_the_next():
    samples, reader = [b"1\n20 30 50\n"], CountingReader(lambda count: 3 * count)
    assert "repeat" not in guesses(samples, Clues())[0].text
    assert "repeat n:" in guesses(samples, Clues(), reader=reader)[0].text


@pytest.mark.parametrize("wanted", [lambda count: 10**9, lambda count: 3 if count == 1 else 4])
def test_the_likeliest_shape_stays_if_no_other_is_read_exactly(wanted):
    samples, reader = [b"1\n20 30 50\n"], CountingReader(wanted)
    assert guesses(samples, Clues(), reader=reader) == guesses(samples, Clues())


def test_a_shape_whose_inputs_are_too_long_gives_way_to_the_next():
    samples, reader = [b"2\n20 30\n"], CountingReader(lambda first: 2)
    assert "[n]" in guesses(samples, Clues())[0].text
    assert "[n]" not in guesses(samples, Clues(), reader=reader)[0].text


@pytest.mark.parametrize(
    ("stops", "support"),
    [
        ([Stop.UNKNOWN, Stop.UNKNOWN], Support.UNDECIDED),
        ([Stop.UNKNOWN, Stop.UNKNOWN, Stop.AT_THE_END], Support.CONFIRMED),
        ([Stop.EARLY, Stop.AT_THE_END, Stop.AT_THE_END], Support.CONFIRMED),
        ([Stop.EARLY, Stop.EARLY, Stop.AT_THE_END], Support.REFUTED),
        ([Stop.AT_THE_END, Stop.AT_THE_END, Stop.BEYOND], Support.REFUTED),
    ],
)
def test_crashes_and_a_few_early_stops_refute_no_shape(stops, support):
    assert support_from(ScriptedReader(stops), [b"1\n"] * len(stops)) is support


def test_four_numbers_are_no_number_and_an_array_of_three():
    assert "[" not in drafted("3 2|1 70 10 30|2 10 90 20")[0]
    assert "a[n]" in drafted("3 2|ann 70 10 30|bob 10 90 20")[0]


def test_two_lines_of_three_numbers_after_a_three_are_two_arrays():
    assert drafted("3|20 10 30|50 60 20")[-1].count("[n]") == 2
    assert "tree n" in drafted("3|1 2 30|1 3 20")[-1]


def test_positions_in_queries_are_not_bounded_by_the_number_of_queries():
    wider = drafted("5 3|abcab|1 3|3 5|2 2")[1]
    assert wider.endswith("x: 1..min(10, n), y: max(1, x)..n")


def test_a_number_that_the_solution_calls_n_bounds_a_list_although_it_counts_nothing():
    sample = "9 2|2|6"
    assert drafted(sample, source="cin >> n >> k;")[1].endswith("x: 1..min(10, n)")
    assert drafted(sample, source="cin >> money >> k;")[1].endswith("x: 1..10")


def test_a_number_that_the_solution_calls_n_bounds_no_other_single_number():
    assert "n)" not in drafted("9 6", "7 5", source="cin >> n >> k;")[-1]


def test_once_positions_count_from_zero_they_all_stay_below_the_size():
    wider = drafted("5 3|70 10 30 90 20|0 3|3 4|1 2")[1]
    assert wider.count("n-1") == 2


def test_signs_stay_signs_in_every_draft():
    assert all(each.endswith("-1..-1 | 1..1") for each in drafted("6|10 1|25 -1|7 1|90 1|8 1|9 -1"))
    assert "|" not in drafted("4|10 1|25 -1|7 1|90 1")[-1]
    assert "|" not in drafted("4|10 1|25 -1|7 0|90 1")[0]


def test_segments_that_are_all_horizontal_or_vertical_stay_so():
    axis_parallel = "6|10 20 10 50|30 70 90 70|15 25 15 5|80 60 20 60|7 8 7 9|9 8 7 8"
    assert drafted(axis_parallel)[1].endswith("where z == x or w == y")
    assert "where" not in drafted(axis_parallel.replace("20 60", "20 61"))[1]


def test_letters_that_come_once_in_a_roomy_grid_stay_unique():
    assert drafted("3 6|..X..F|.A....|P...L.")[-1].count("require") == 5
    assert "require" not in drafted("2 3|XFA|P..")[-1]
    assert "require" not in drafted("3 5|hello|world|lolol")[-1]


def test_bits_are_no_segments():
    assert "where" not in drafted("7|0 1 0 0|1 1 1 0|0 0 1 0|1 0 1 1|0 1 1 1|1 1 1 1|0 0 0 0")[0]


def test_each_coordinate_of_a_cell_gets_the_bound_that_it_reaches():
    cells = "7 3 12|7 1|2 3|5 3|4 2|1 1|6 2|7 2|3 3|5 1|4 1|1 2|6 3"
    assert drafted(cells, source="cin >> n >> m >> k;")[1].endswith("x: 1..n, y: 1..m")


def test_the_capacity_of_a_knapsack_is_no_size():
    assert "m: 1..1000000000" in drafted("3 10|5 7|2 9|4 6", source="cin >> n >> m;")[-1]


def test_ranges_from_zero_keep_their_order_and_may_end_at_zero_in_the_widest_draft():
    widest = drafted("5 3|30 10 40 10 90|0 2|1 4|3 3", "2 1|70 60|0 1")[-1]
    assert widest.endswith("y: max(0, x)..min(1000000000, n-1)")


def test_votes_that_reach_the_number_of_candidates_are_no_parents():
    samples = "3 5|1 70|2 20|3 50|1 90|2 10", "2 2|1 40|2 30"
    assert "x: 1..n," in drafted(*samples, source="cin >> n >> m;")[1]
