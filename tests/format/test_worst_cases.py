"""Each family of worst cases does its job. The work of its victim is counted, and never timed."""

import math
import subprocess
import sys
from collections import Counter, defaultdict, deque
from itertools import combinations, pairwise

import pytest

from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.validate.validator import validate
from judge.format.worst_cases.catalogue import FAMILIES, generate_in_family, worst_cases
from judge.format.worst_cases.family import Uniform
from tests.format.test_format import parsed
from tests.support import ROOT, need

ARRAY = "n: 1..500\na[n]: 1..10^9"
WEIGHTED = "n: 2..400, m: 1..800\ngraph n m simple connected, w: 1..10^6"
GRAPH = "n: 1..100, m: 0..300\ngraph n m simple"
RANGES = [
    "n: 1..50, q: 1..200\nrepeat q: l: 1..n, r: l..n",
    "n: 1..50, q: 1..200\nrepeat q: l: 1..n, r: 1..n",
    "n: 1..50, q: 1..200\nrepeat q: l: 1..n, r: 1..n where l <= r",
]


def worst(text, name, size=LARGEST_SIZE, seed=0):
    """Returns the words of each line of a worst case, after checking that it is valid."""
    format = parsed(text)
    case = {case.name: case for case in worst_cases(format)}[name]
    data = format.render(generate_in_family(format, case.family, seed, Wish(size)))
    validate(format, data)
    return [line.split() for line in data.decode().splitlines()]


def numbers(text, name, size=LARGEST_SIZE):
    return [list(map(int, line)) for line in worst(text, name, size)]


def names(text):
    return {case.name for case in worst_cases(parsed(text))}


def test_every_family_has_its_own_name_and_is_documented():
    manual = (ROOT / "docs/format.md").read_text(encoding="utf-8")
    assert len({family.name for family in FAMILIES}) == len(FAMILIES)
    assert [family.name for family in FAMILIES if f"`{family.name}`" not in manual] == []


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("a[9]: 1..10^9 distinct", {"all-equal", "nearly-equal", "python-dict"}),
        ("repeat 9: a: 1..10^9 distinct", {"all-equal", "primes"}),
        ("a[9]: 1..10^9 sorted", {"reversed", "alternating", "unordered-map"}),
        ("a[9]: 1..99", {"unordered-map", "python-set", "path", "one-letter", "full-range"}),
        ("n: 1..99\ntree n, w: 1..10^9", {"grid", "clique", "cliques", "spfa"}),
        ("n: 1..99\ntree n\nrequire max(degree) <= 3", {"star"}),
        ("s: [a-z]{1..99}", {"thue-morse", "near-copies", "near-matches"}),
        ("n: 2..9\nrepeat 9: l: 1..n-1, r: l+1..n", {"single-point"}),
    ],
)
def test_a_family_that_the_format_rules_out_is_not_offered(text, absent):
    assert names(text) and not names(text) & absent


def test_several_cases_become_one_huge_case():
    text = "t: 1..10^4\nrepeat t:\n  n: 1..10^5\n  a[n]: 1..9\nsum n <= 10^5"
    assert numbers(text, "all-equal")[:2] == [[1], [100_000]]


def test_small_cases_without_a_sum_all_have_full_size():
    lines = numbers("t: 1..20\nrepeat t:\n  n: 1..30\n  a[n]: 1..9", "all-equal")
    assert lines == [[20], *[[30], [9] * 30] * 20]


def test_counts_that_cannot_all_be_largest_share_the_room():
    (h, w), *rows = worst("h: 1..10^5, w: 1..10^5\nrepeat h: row: [.#]{w}", "one-letter")
    assert h == w and 4_700_000 < len(rows) * len(rows[0][0]) <= 4_800_000


def test_a_small_size_gives_a_small_input():
    assert numbers(ARRAY, "alternating", size=3) == [[4], [1, 10**9, 1, 10**9]]


def quicksort_comparisons(values):
    comparisons = 0
    parts = [values]
    while parts:
        part = parts.pop()
        if part:
            pivot, *rest = part
            comparisons += len(rest)
            parts += [[x for x in rest if x < pivot], [x for x in rest if x >= pivot]]
    return comparisons


@pytest.mark.parametrize("name", ["sorted", "reversed", "all-equal"])
def test_a_first_pivot_quicksort_compares_every_pair(name):
    assert quicksort_comparisons(numbers(ARRAY, name)[1]) == math.comb(500, 2)


def test_distinct_values_are_in_a_random_order():
    values = numbers(ARRAY, "all-distinct")[1]
    assert len(set(values)) == 500 and quicksort_comparisons(values) < 8000


def test_consecutive_values_leave_no_gap():
    assert numbers(ARRAY, "consecutive")[1] == list(range(1, 501))


def test_squares_expose_a_root_that_is_taken_in_floating_point():
    values = numbers("a[50]: 1..10^18", "squares")[0]
    assert any(int(math.sqrt(value)) != math.isqrt(value) for value in values)


def test_corners_set_a_small_number_against_a_large_one():
    corners = {tuple(worst("x: 1..99, y: 2..88", "corners", seed=seed)[0]) for seed in range(20)}
    assert corners == {("1", "88"), ("99", "2"), ("1", "2")}


def test_brackets_are_nested_as_deeply_as_they_can_be():
    assert worst("s: brackets{2..9}", "nested-brackets") == [["(((())))"]]


def test_a_uniform_input_takes_half_of_the_things_and_keeps_its_rounds_distinct():
    format = parsed("n: 1..900, k: 1..n\nrepeat n distinct: x: 1..1000\na[k]: 1..9")
    data = format.render(generate_in_family(format, Uniform, 0, Wish(800, 8, is_exact=True)))
    validate(format, data)
    assert data.startswith(b"800 400\n")


def test_a_mountain_rises_and_then_falls():
    assert numbers("p[6]: permutation", "mountain") == [[1, 3, 5, 6, 4, 2]]


def test_no_line_of_opposed_columns_dominates_another():
    lines = numbers("repeat 50: weight: 1..10^9, price: 1..10^9", "opposed")
    assert all(w1 < w2 and p1 > p2 for (w1, p1), (w2, p2) in pairwise(lines))


def test_points_on_a_circle_form_a_convex_polygon():
    _, *points = numbers("n: 3..500\nrepeat n distinct: x: -10^9..10^9, y: -10^9..10^9", "circle")
    assert len(points) == 500
    for index, (x, y) in enumerate(points):
        (ax, ay), (bx, by) = points[index - 2], points[index - 1]
        assert (bx - ax) * (y - by) > (by - ay) * (x - bx)


def test_large_factors_are_squares_cubes_and_products_of_large_primes():
    values = numbers("a[300]: 1..10^6", "large-factors")[0]
    factors = [next(d for d in range(2, value + 1) if value % d == 0) for value in values]
    assert values[0] == 997 * 991 and all(map(int.__lt__, factors, values))
    assert {2, 3} <= set(map(round, map(math.log, values, factors)))


def test_maxima_include_the_single_numbers():
    assert numbers("n: 1..3, k: 1..n, x: 1..99\na[n]: 1..7\nb[k]: 0..0", "maxima")[:2] == [
        [3, 3, 99],
        [7, 7, 7],
    ]


def test_a_path_runs_from_the_source_to_the_target():
    text = "n: 2..9, m: 1..20, k: 1..n\ns: 1..n, t: 1..n\ngraph n m directed"
    assert numbers(text, "path")[1:3] == [[1, 9], [1, 2]]


def test_the_reversed_case_for_spfa_leads_to_a_single_exit():
    text = "n: 2..400, m: 1..800, k: 1..n\nexits[k]: 1..n\ngraph n m simple directed, w: 1..10^6"
    _, exits, *edges = numbers(text, "spfa-reversed")
    assert exits == [1] and edges == [[v, u, w] for u, v, w in numbers(text, "spfa")[2:]]


def skewed(text, seed, size):
    format = parsed(text)
    wish = Wish(size, is_exact=True, proportions_seed=seed)
    data = format.render(generate_in_family(format, Uniform, seed, wish))
    validate(format, data)
    return [list(map(int, line.split())) for line in data.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        "n: 1..40\na[n]: -10^9..10^9",
        "n: 1..40\na[n]: -10^18..10^30 distinct",
        "n: 1..40\nrepeat n: x: -10^400..10^400, y: -10^400..10^400",
        "n: 2..40, m: 1..80\ngraph n m directed, w: -10^9..10^9",
    ],
)
def test_every_family_copes_with_any_band_of_a_wide_range(text):
    format = parsed(text)
    for case in worst_cases(format):
        for seed in range(40):
            wish = Wish(30, reach=(None, 100)[seed % 2], proportions_seed=seed)
            validate(format, format.render(generate_in_family(format, case.family, seed, wish)))


def test_skewed_inputs_vary_their_counts_and_keep_one_at_its_maximum():
    text = "n: 1..100, k: 1..n, q: 1..100\na[n]: 1..9\nb[k]: 1..9\nc[q]: 1..9"
    counts = {tuple(skewed(text, seed, 100)[0]) for seed in range(100)}
    assert all(max(each) == 100 for each in counts)
    assert {(100, 1, 100), (100, 50, 100), (100, 100, 100), (1, 1, 100)} <= counts


def tweaked(text, *tweaks, size=200):
    format = parsed(text)
    wish = Wish(size, is_exact=True, tweaks=tweaks)
    data = format.render(generate_in_family(format, Uniform, 0, wish))
    validate(format, data)
    return [line.split() for line in data.decode().splitlines()]


def test_a_tweak_changes_one_thing_and_coordinates_may_change_together():
    text = "n: 1..200\nrepeat n: x: 0..10^9, y: 0..10^9, r: 1..10^8"
    changes = set()
    for tweak in range(100):
        _, *rows = tweaked(text, tweak)
        if len(rows) < 200:
            changes.add("n")
            continue
        columns = dict(zip("xyr", zip(*rows, strict=True), strict=True))
        changes.add("".join(name for name in columns if len(set(columns[name])) < 100))
    assert changes - {""} == {"n", "x", "y", "xy", "r"}


def test_tweaks_make_one_letter_or_one_kind_of_line_rare():
    maze = "repeat 100: row: [.#]{100}"
    walls = {sum(row.count("#") for [row] in tweaked(maze, tweak)) for tweak in range(30)}
    assert 0 < min(walls) < 300 and 9700 < max(walls) < 10_000

    queries = 'repeat 1000:\n  one of:\n    "a"\n    "b"'
    counts = {tweaked(queries, tweak).count(["a"]) for tweak in range(30)}
    assert min(counts) < 50 and max(counts) > 950


@pytest.mark.parametrize("rule", ["\nrequire min(a) < 0", " where a != 0"])
def test_numbers_under_a_rule_are_uniform_and_get_bands(rule):
    text = f"a[200]: -10^9..10^9{rule}"
    assert len(set(tweaked(text)[0])) == 200
    tiny = [sum(abs(int(a)) < 1000 for a in tweaked(text, tweak)[0]) for tweak in range(30)]
    assert max(tiny) > 150


def test_a_skewed_input_keeps_its_proportions_at_another_size():
    text = "n: 1..1000, goal: 1..10^18\na[n]: 0..4"
    goals = [[skewed(text, seed, size)[0][1] for size in (100, 1000)] for seed in range(30)]
    assert any(10 < small < 100 and 9 * small < large < 11 * small for small, large in goals)
    assert any(small == large > 10**17 for small, large in goals)


def test_nearly_equal_values_have_one_exception():
    assert Counter(numbers(ARRAY, "nearly-equal")[1]) == {10**9: 499, 10**9 - 1: 1}


def test_permutations_and_columns_are_shaped_too():
    assert numbers("p[5]: permutation", "reversed") == [[5, 4, 3, 2, 1]]
    assert numbers("p[5]: permutation", "alternating") == [[1, 5, 2, 4, 3]]
    starts = [start for start, _ in numbers("repeat 200: a: 1..999, b: a..999", "sorted")]
    assert starts == sorted(set(starts))


BUCKET_COUNTER = """
#include <iostream>
#include <unordered_map>
long long comparisons = 0;
struct Equal {
    bool operator()(long long a, long long b) const { ++comparisons; return a == b; }
};
int main() {
    std::unordered_map<long long, int, std::hash<long long>, Equal> map;
    for (long long key; std::cin >> key;) ++map[key];
    size_t largest = 0;
    for (size_t b = 0; b < map.bucket_count(); ++b) largest = std::max(largest, map.bucket_size(b));
    std::cout << largest << " " << comparisons;
}
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs libstdc++")
def test_keys_share_a_bucket_of_a_real_unordered_map(tmp_path):
    need("g++")
    program = tmp_path / "count"
    subprocess.run(["g++", "-xc++", "-", "-o", program], input=BUCKET_COUNTER.encode(), check=True)

    def work(text, name):
        keys = " ".join(worst(text, name)[0]).encode()
        return tuple(map(int, subprocess.check_output([program], input=keys).split()))

    assert work("a[5000]: 1..10^9", "all-distinct")[1] < 10_000
    for text, least_bucket, least_comparisons in [
        ("a[5000]: 1..10^9", 2000, 4_000_000),
        ("a[5000]: -10^18..10^18 distinct", 5000, 9_000_000),
        ("a[5000]: 1..10^6", 500, 1_000_000),
    ]:
        bucket, comparisons = work(text, "unordered-map")
        assert bucket >= least_bucket and comparisons >= least_comparisons, text


def dict_probes(keys):
    """Counts the probes of a model of CPython's dict, whose size is checked against a real one."""

    def find(table, key):
        slot, perturb, probes = key % len(table), key, 1
        while table[slot] not in (None, key):
            perturb >>= 5
            slot = (5 * slot + perturb + 1) % len(table)
            probes += 1
        return slot, probes

    real, table, total = {keys[0]: 0}, [None] * 8, 0
    for key in keys:
        bytes_before = sys.getsizeof(real)
        real[key] = 0
        if sys.getsizeof(real) > bytes_before:
            table = [None] * (2 * len(table))
            for earlier in real:
                table[find(table, earlier)[0]] = earlier
        slot, probes = find(table, key)
        table[slot] = key
        total += probes
    return total


@pytest.mark.parametrize("bounds", ["1..10^9", "0..10^5", "-10^9..10^9", "777..10^6"])
def test_a_python_dict_probes_a_quadratic_number_of_slots(bounds):
    text = f"a[1400]: {bounds}"
    assert dict_probes(numbers(text, "python-dict")[0]) > 1400**2 // 5
    assert dict_probes(numbers("a[1400]: 1..10^9", "all-distinct")[0]) < 5 * 1400


@pytest.mark.parametrize("bounds", ["1..10^9", "777..10^6"])
def test_a_real_python_set_passes_every_other_key_to_find_the_last(bounds):
    keys = numbers(f"a[2500]: {bounds}", "python-set")[0]
    victim = keys[-1]
    others = [key for key in keys if key != victim]
    assert len(others) > 1000 and keys.count(victim) > 1000

    def position_of_victim(removed):
        """A set is iterated by slots, and a new key takes a freed slot only if it probes it."""
        table = set()
        for key in others:
            table.add(key)
        position = list(table).index(removed)
        table.remove(removed)
        table.add(victim)
        return list(table).index(victim) - position

    assert {position_of_victim(key) for key in others[::25]} == {0}


def polynomial_hash(word, base):
    result = 0
    for letter in word:
        result = (result * base + ord(letter)) % 2**64
    return result


@pytest.mark.parametrize("base", [31, 131, 1_000_000_007])
def test_thue_morse_words_collide_modulo_2_to_the_64(base):
    (first,), (second,) = worst("s: [a-z]{1..2500}\nt: [a-z]{1..2500}", "thue-morse")
    for one, other in [(first, second), (first[:1024], first[1024:2048])]:
        assert one != other and polynomial_hash(one, base) == polynomial_hash(other, base)


def test_words_have_their_shapes():
    assert worst("s: [x-z]{1..8}", "one-letter") == [["xxxxxxxx"]]
    assert worst("s: [01]{1..13}", "fibonacci") == [["0100101001001"]]
    assert worst("s: [a-z]{1..8}, t: [a-z]{1..8}", "near-matches") == [["aaaaaaaa", "aaab"]]
    [[word]] = worst("s: [a-z]{1..90}", "periodic")
    assert word == word[:30] * 3 and len(set(word)) == 2


@pytest.mark.parametrize(
    "text",
    ["n: 1..9\nrepeat n: s: [a-z]{1..50}", "n: 1..9\nrepeat n: s: [a-z]{1..5000}\nsum s <= 5000"],
)
def test_near_copies_differ_in_one_letter(text):
    _, (original,), *copies = worst(text, "near-copies")
    differences = [sum(a != b for a, b in zip(original, copy, strict=True)) for (copy,) in copies]
    assert set(differences) == {1} and len(original) >= 50


def degrees(edges):
    return Counter(Counter(end for edge in edges for end in edge[:2]).values())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("path", {1: 2, 2: 13}),
        ("star", {1: 14, 14: 1}),
        ("caterpillar", {1: 8, 2: 1, 3: 6}),
        ("binary-tree", {1: 8, 2: 1, 3: 6}),
    ],
)
def test_trees_have_their_shapes_in_every_notation(name, expected):
    _, *edges = numbers("n: 1..15\ntree n", name)
    assert degrees(edges) == expected
    assert numbers("n: 1..15, m: 0..99\ngraph n m", name) == [[15, 14], *edges]
    assert numbers("n: 2..15\np[n-1]: 1..index", name)[1] == [parent for parent, _ in edges]
    depth = {1: 0}
    for parent, child in edges:
        depth[child] = depth[parent] + 1
    assert depth[15] == {"path": 14, "star": 1, "caterpillar": 7, "binary-tree": 3}[name]


def test_a_grid_and_a_clique_get_counts_that_suit_them():
    assert degrees(numbers(GRAPH, "grid")[1:]) == {2: 4, 3: 32, 4: 64}
    assert numbers(GRAPH, "clique") == [[25, 300], *map(list, combinations(range(1, 26), 2))]


def test_in_a_union_of_cliques_the_neighbours_of_a_vertex_are_joined():
    _, *edges = numbers(GRAPH, "cliques")
    group = defaultdict(set)
    for u, v in edges:
        group[u] |= {u, v}
        group[v] |= {u, v}
    assert all(group[u] == group[v] for u, v in edges)
    assert len(set(map(frozenset, group.values()))) >= 20


def spfa_relaxations(edges, is_directed):
    neighbours = defaultdict(list)
    for u, v, weight in edges:
        neighbours[u].append((v, weight))
        if not is_directed:
            neighbours[v].append((u, weight))
    distance, queue, relaxations = {1: 0}, deque([1]), 0
    while queue:
        u = queue.popleft()
        for v, weight in neighbours[u]:
            if distance[u] + weight < distance.get(v, math.inf):
                distance[v] = distance[u] + weight
                relaxations += 1
                if v not in queue:
                    queue.append(v)
    return relaxations


@pytest.mark.parametrize("is_directed", [False, True])
def test_spfa_relaxes_a_quadratic_number_of_edges_in_either_order(is_directed):
    text = WEIGHTED.replace("simple", "directed") if is_directed else WEIGHTED
    _, *edges = numbers(text, "spfa")
    assert spfa_relaxations(edges, is_directed) > 400**2 // 10
    assert spfa_relaxations(edges[::-1], is_directed) > 400**2 // 10
    assert spfa_relaxations(numbers(text, "all-distinct")[1:], is_directed) < 2000


@pytest.mark.parametrize(
    ("bound", "prime", "composite"),
    [
        ("100", 97, 60),
        ("10^9", 999_999_937, 735_134_400),
        ("10^18", 999_999_999_999_999_989, 897_612_484_786_617_600),
    ],
)
def test_the_largest_input_has_the_worst_number(bound, prime, composite):
    assert numbers(f"x: 1..{bound}", "primes") == [[prime]]
    assert numbers(f"x: 1..{bound}", "highly-composite") == [[composite]]


def test_arrays_hold_only_the_family_of_numbers():
    for prime in numbers("a[200]: 1..10^6", "primes")[0]:
        assert all(prime % divisor for divisor in range(2, 1001))
    powers = numbers("a[200]: 5..17", "powers-of-two")[0]
    assert set(powers) == {5, 7, 8, 9, 15, 16, 17}


@pytest.mark.parametrize("text", RANGES)
def test_queries_cover_the_full_range_or_repeat(text):
    assert numbers(text, "full-range") == [[50, 200], *[[1, 50]] * 200]
    assert all(one == other for one, other in pairwise(numbers(text, "same-query")[1:]))


@pytest.mark.parametrize("text", RANGES[:2])
def test_single_points_lie_all_over_the_range(text):
    _, *queries = numbers(text, "single-point")
    assert all(left == right for left, right in queries)
    assert len({left for left, _ in queries}) > 40


def test_a_long_list_of_queries_keeps_every_kind():
    text = 'n: 1..99, q: 1..12000\nrepeat q:\n  one of:\n    "set", i: 1..n\n    "ask", l: 1..n, r: l..n'
    _, *queries = worst(text, "full-range")
    assert len(queries) == 12_000 and 5000 < queries.count(["ask", "1", "99"]) < 7000


@pytest.mark.parametrize(
    "text",
    [
        "n: 1..500\na[n]: 0..10^6\nsum a <= 10^4",
        "n: 1..500\nrepeat n: a: 0..10^6\nsum a <= 10^4",
    ],
)
def test_numbers_under_a_sum_share_it_and_follow_a_pattern(text):
    def values(name):
        return [value for line in numbers(text, name)[1:] for value in line]

    assert values("all-equal") == [20] * 500
    assert values("reversed") == sorted(values("reversed"), reverse=True) != [20] * 500
    assert not names(text) & {"unordered-map", "maxima", "primes"}


def test_a_count_that_equals_another_by_chance_is_not_halved():
    format = parsed(
        "n: 2..300, m: 1..min(300, n*(n-1)/2), k: 1..min(n, 300)\ngraph n m\na[k]: 1..9"
    )
    data = format.render(generate_in_family(format, Uniform, 0, Wish(LARGEST_SIZE)))
    assert data.startswith(b"300 300 150\n")


@pytest.mark.parametrize(
    "text",
    [
        "n: 1..2000, s: 1..10^6\na[n]: 0..10^6\nsum a <= s",
        "n: 1..2000\na[n]: 1..10^6 distinct\nsum a <= 10^6",
        "n: 1..2000\na[n]: -10^6..10^6\nsum a <= 0",
        "n: 1..2000\nrepeat n: a: 1..99, b: 1..99\nsum a*b <= 10^6",
    ],
)
def test_numbers_that_cannot_share_their_sum_are_promised_no_pattern(text):
    assert not names(text) & {"sorted", "all-equal"}


def uniform_words(text, seed):
    format = parsed(text)
    data = format.render(generate_in_family(format, Uniform, seed, Wish(200)))
    validate(format, data)
    return data.split()


@pytest.mark.parametrize(
    "cities",
    ["repeat 40: city: [a-zA-Z]{1..20} distinct", "repeat 40 distinct: city: [A-Za-z]{1..20}"],
)
@pytest.mark.parametrize(
    "uses",
    [
        "repeat 90: a: [a-zA-Z]{1..20}, b: [a-zA-Z]{1..20}",
        "repeat 90: a: [a-zA-Z]{1..20}, b: [a-zA-Z]{1..20} where b != a",
        "repeat 30: a[5]: [a-zA-Z]{1..20} distinct",
    ],
)
def test_most_inputs_use_the_names_that_they_have_listed(cities, uses):
    inputs = [uniform_words(f"{cities}\n{uses}", seed) for seed in range(40)]
    only_listed = [set(words[40:]) <= set(words[:40]) for words in inputs]
    assert 20 < sum(only_listed) < 40


def test_a_test_case_does_not_use_the_names_of_an_earlier_one():
    text = "repeat 2:\n  repeat 3: city: [a-z]{9} distinct\n  repeat 20: a: [a-z]{9}"
    for seed in range(10):
        words = uniform_words(text, seed)
        assert set(words[:23]).isdisjoint(words[23:])


def test_a_word_on_the_line_of_a_name_is_not_one_of_the_names():
    for seed in range(10):
        words = uniform_words("repeat 9: user: [a-z]{9} distinct, password: [a-z]{9}", seed)
        assert set(words[::2]).isdisjoint(words[1::2])


INTERVALS = [
    "repeat 200: start: 0..10^9, end: start..10^9",
    "repeat 200: start: 0..10^9-1, end: start+1..10^9",
    "n: 1000..10^6\nrepeat 200: l: 1..n, r: 1..n",
]


def intervals(text, name):
    return [tuple(line) for line in numbers(text, name) if len(line) == 2]


def count_left_after_merging(intervals, merges):
    pairs = pairwise(sorted(intervals))
    return 1 + sum(not merges(end, next_start) for (_, end), (next_start, _) in pairs)


@pytest.mark.parametrize("text", INTERVALS)
def test_a_chain_shows_whether_touching_intervals_are_merged(text):
    chain = intervals(text, "chain")
    assert count_left_after_merging(chain, int.__ge__) == 1
    assert count_left_after_merging(chain, int.__gt__) == 200


@pytest.mark.parametrize("text", INTERVALS)
def test_no_disjoint_interval_can_be_merged(text):
    assert count_left_after_merging(intervals(text, "disjoint"), int.__ge__) == 200


@pytest.mark.parametrize("text", INTERVALS)
def test_nested_intervals_hold_each_other_and_those_of_a_staircase_only_overlap(text):
    nested, staircase = intervals(text, "nested"), intervals(text, "staircase")
    assert len(nested) == len(staircase) == 200
    assert all(a < c < d < b for (a, b), (c, d) in combinations(nested, 2))
    assert all(a < c < b < d for (a, b), (c, d) in combinations(staircase, 2))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chain", [(1, 2), (2, 3), (3, 4), (4, 5)]),
        ("disjoint", [(1, 2), (3, 4)] * 2),
        ("nested", [(1, 5), (2, 4)] * 2),
        ("staircase", [(1, 3), (2, 4)] * 2),
    ],
)
def test_in_a_narrow_range_the_intervals_that_fit_are_repeated(name, expected):
    assert intervals("repeat 8: l: 1..5, r: l..5", name) == expected * 2


def test_a_rectangle_is_an_interval_in_both_directions():
    boxes = numbers("repeat 9: x: 0..999, y: 0..999, X: x+1..1000, Y: y+1..1000", "nested")
    for outer, inner in pairwise(boxes):
        assert [one < other for one, other in zip(outer, inner, strict=True)] == [1, 1, 0, 0]


def test_each_test_case_has_a_whole_chain():
    lines = numbers("repeat 3:\n  n: 1..4\n  repeat n: a: 1..99, b: a..99", "chain")
    for start in (1, 6, 11):
        assert all(one[1] == other[0] for one, other in pairwise(lines[start : start + 4]))


@pytest.mark.parametrize(
    "text",
    [
        "repeat 9: x: 1..99, y: 1..99",
        "n: 1..99\nrepeat 9: l: 1..n, length: 1..n-l+1",
        "a: 1..99, b: a..99",
        "repeat 9: a: 1..1000, b: a+500..2000",
        "repeat 9: a: 1..1000, b: a..1000 where b-a < 10",
        "repeat 9: a: 1..99, b: 100-a..99",
        "repeat 9: a: 1..99, b: a..99\nrequire sum(b) == 300",
    ],
)
def test_other_pairs_and_those_with_further_rules_are_no_list_of_intervals(text):
    assert "chain" not in names(text)


def sweeps_to_reach_every_open_cell(rows):
    """Counts the passes of a search that goes over the whole grid until nothing changes."""
    cells = [(r, c) for r, row in enumerate(rows) for c, sign in enumerate(row) if sign == "."]
    reached, sweeps = {cells[0]}, 0
    while len(reached) < len(cells):
        sweeps += 1
        assert sweeps < len(cells), "the open cells are not connected"
        for r, c in cells:
            if reached & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}:
                reached.add((r, c))
    return sweeps


def test_a_snake_takes_a_sweep_for_every_few_cells():
    _, *rows = worst("h: 1..20, w: 1..20\nrepeat h: row: [#.]{w}", "snake")
    assert sweeps_to_reach_every_open_cell([row for [row] in rows]) > 20 * 20 // 5


@pytest.mark.parametrize(
    "rows",
    [
        ["S...E", "****."],
        ["S....", "****.", "E...."],
        ["S....", "****.", ".....", ".****", "....E"],
    ],
)
def test_a_maze_has_its_start_and_its_exit_at_the_ends_of_the_corridor(rows):
    text = f"repeat {len(rows)}: row: [SE.*]{{5}}"
    rule = 'require count(row, "S") == 1 and count(row, "E") == 1'
    assert worst(f"{text}\n{rule}", "snake") == [[row] for row in rows]


def test_a_checkerboard_has_no_equal_neighbours_in_letters_or_in_numbers():
    words = [list(row) for [row] in worst("repeat 6: row: [RGB]{6}", "checkerboard")]
    for rows in (words, worst("repeat 6: height[6]: 1..99", "checkerboard")):
        for line in (*rows, *zip(*rows, strict=True)):
            assert len(line) == 6 and all(one != other for one, other in pairwise(line))


@pytest.mark.parametrize(
    "text",
    [
        "repeat 9: s: [ab]{1..9}",
        "repeat 9: name: [a-z]{9}",
        "repeat 9: point[3]: 1..9",
        "repeat 9: p[9]: permutation",
        "repeat 9: a[index]: 1..9",
        "repeat 9: a[9]: 5..5",
        "repeat 9: a[9]: 0..100\nsum a <= 20",
        ARRAY,
    ],
)
def test_rows_that_cannot_hold_a_picture_are_no_grid(text):
    assert "snake" not in names(text)
