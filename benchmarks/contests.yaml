# The problems of the benchmark in contests.py. Tune the judge on `dev` alone, and do not read the
# entries of `held-out`, which come last.
#
# A Kattis or Polygon package qualifies if it is not interactive, and has samples, an input
# validator, an accepted solution, and a wrong file: a program in C, C++ or Python 3 that the jury
# expects to be rejected. `wrong` lists such files by their paths in a Kattis package's submissions/
# or a Polygon package's solutions/.
#
# `dev` has the qualifying packages of its contests, each with its first five or nine wrong files by
# path, or with all of them.
#
# `held-out` has the qualifying packages of these contests, each with at most its first five wrong
# files by path: day 2 of IZhO 2017, ECUSTPC 2025, Polygon's contest 17325, and UKIEPC 2020. Nine
# packages of UKIEPC are missing, since GCC 12 does not compile their validators.
#
# A package is passed over if its name is in the list already, if it needs Python 2 or C#, if its
# checker or its reference does not compile, if its checker gives scores, or if its validator refuses
# a sample. In `held-out`, so is one that is known to have a rule that neither its validator nor a
# format checks. Rocky Mountain 2018 and contest 17325 are taken at commits that still have their
# validators.
#
# `time_limit` stands in where a Kattis package states none: that of its domjudge-problem.ini, 1 s in
# a contest made with BAPCtools, whose default that is, and otherwise the judge's default of 2 s.
# `validator_args` are those of the subtask with the widest bounds.
#
# The formats are model-written, from the statements and the validators alone. A rule that a format
# cannot state is left to the validators. ECUSTPC's repository has no statements, and one of its
# formats holds the whole input to a limit that is meant for each case.

- repository: karwa-org/karwa2024
  commit: da14ca8dc76e5cc22170ba9c323bd9c6c20f72ea
  path: 24hvelo
  half: dev
  wrong:
    - time_limit_exceeded/Alexis_copy_array_slow.cpp
    - time_limit_exceeded/Alexis_recursion_no_memoization.cpp
    - wrong_answer/alexis_naif.cpp
  format: |
    n: 0..64, k: 0..3*10^5
    repeat n:
      name: [a-zA-Z0-9_]{1..10^4}, p: 0..3*10^5
    sum p <= 3*10^5

- repository: karwa-org/karwa2024
  commit: da14ca8dc76e5cc22170ba9c323bd9c6c20f72ea
  path: flot
  half: dev
  wrong:
    - time_limit_exceeded/Alexis_bfs_slow.cpp
    - time_limit_exceeded/Alexis_dijkstra_slow.cpp
  format: |
    n: 2..10^5, m: 0..10^5
    repeat m:
      u: 1..n, v: 1..n
    d: 1..n
    starts[d]: 1..n
    a: 1..n
    ends[a]: 1..n

- repository: karwa-org/karwa2024
  commit: da14ca8dc76e5cc22170ba9c323bd9c6c20f72ea
  path: hubs
  half: dev
  wrong:
    - time_limit_exceeded/virgil.py
  format: |
    n: 1..10^6
    repeat n:
      a: 0..10^9, b: 0..10^9
    m: 1..10^6
    repeat m:
      x: 0..10^9, y: 0..10^9

- repository: karwa-org/karwa2024
  commit: da14ca8dc76e5cc22170ba9c323bd9c6c20f72ea
  path: tonnelle
  half: dev
  wrong:
    - time_limit_exceeded/max_tle.py
    - wrong_answer/maximilien.py
  format: |
    n: 4..10^4
    repeat n:
      x: -500..500, y: -500..500

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: abysses
  half: dev
  wrong:
    - wrong_answer/christophe_removing_fish.py
  format: |
    n: 1..1000
    repeat n:
      x: 0..10^7 decimals 30, y: 0..10^7 decimals 30, d: 0..359
    a: 0..n-1

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: artefact
  half: dev
  wrong:
    - time_limit_exceeded/christophe_brute_force.py
    - wrong_answer/christophe_wrong1.py
    - wrong_answer/christophe_wrong2.py
  format: |
    n: 1..300
    a[n]: 1..10^9

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: bancdepoissons
  half: dev
  time_limit: 1
  wrong:
    - time_limit_exceeded/christophe_quadratic.py
    - wrong_answer/christophe_floating.py
  format: |
    n: 1..10^5
    a[n]: 0..10^7 distinct
    v[n]: 1..10^7
    c: 0..10^7
    require c >= max(a)

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: caverne
  half: dev
  wrong:
    - time_limit_exceeded/christophe.py
  format: |
    h: 1..1000, l: 1..1000, p: 1..1000
    repeat l:
      ceiling[p]: 0..h
    repeat l:
      floor[p]: 0..h

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: derouteaquatique
  half: dev
  wrong:
    - run_time_error/christophe_1colum_broken.py
    - time_limit_exceeded/christophe_unoptimized.py
    - wrong_answer/christophe.py
  format: |
    n: 1..700, m: 1..700
    si: 0..n-1, sj: 0..m-1, ti: 0..n-1, tj: 0..m-1
    repeat n:
      row: [+P]{m}

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: elixir
  half: dev
  time_limit: 1
  wrong:
    - time_limit_exceeded/christophe_naive.py
  format: |
    s: 1..42, p: 1..10^9

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: etoile
  half: dev
  time_limit: 1
  wrong:
    - time_limit_exceeded/christophe_sqrt_n.py
    - wrong_answer/alexis_bs_overflow.cpp
    - wrong_answer/christophe_O1_float_error.py
    - wrong_answer/christophe_O1_float_error_bis.py
  format: |
    n: 1..10^18

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: fibofish
  half: dev
  wrong:
    - time_limit_exceeded/christophe_tle.py
  format: |
    n: 1..10^18

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: gareexpress
  half: dev
  wrong:
    - time_limit_exceeded/christophe_loop.py
    - wrong_answer/christophe.py
  format: |
    n: 0..10^9
    x: 1..10^9

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: lettre
  half: dev
  wrong:
    - run_time_error/florian_recursion_depth.py
  format: |
    c: 1..10^5
    d: 0..c-1
    r: 0..10^5
    repeat r:
      a: 0..c-1, b: 0..c-1

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: secondsinojapanesewar
  half: dev
  wrong:
    - time_limit_exceeded/alexis_recusion.cpp
    - time_limit_exceeded/alexis_recusion_optimized.cpp
    - time_limit_exceeded/christophe_all_path.py
    - time_limit_exceeded/christophe_sets_unoptimized.py
    - wrong_answer/alexis.cpp
    - wrong_answer/alexis_bfs_no_path_uniqueness.cpp
    - wrong_answer/alexis_bfs_no_path_uniqueness.py
    - wrong_answer/alexis_dfs_and_pruning.cpp
    - wrong_answer/christophe_cubic_no_deque.py
  format: |
    n: 3..301, m: 1..n, p: 3..min(n*(n-1)/2, 44850)
    candidates[m]: 0..n-1 distinct
    repeat p distinct:
      u: 0..n-1, v: 0..n-1

- repository: karwa-org/karwa2025
  commit: b2ff09a64328906689ca19da76f3fe61c20078bd
  path: wifi
  half: dev
  time_limit: 1
  wrong:
    - time_limit_exceeded/alexis_quadratic.cpp
    - time_limit_exceeded/alexis_quadratic_optimized.cpp
    - time_limit_exceeded/alexis_unoptimized.cpp
    - time_limit_exceeded/christophe.py
    - wrong_answer/alexis.cpp
    - wrong_answer/alexis_no_long.cpp
  format: |
    n: 1..10^5, q: 1..10^5
    a[n]: 0..10^18 distinct
    repeat q:
      p: 0..10^18

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: clubwinking
  half: dev
  wrong:
    - time_limit_exceeded/tl_solutions.py
  format: |
    n: 1..49
    t: 1..1000
    repeat t:
      a[n]: -10^8..10^8, vibe: [a-zA-Z]{1..10}

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: dicegame
  half: dev
  wrong:
    - wrong_answer/basic_wa.cpp
    - wrong_answer/calculating_precision.cpp
    - wrong_answer/printing_precision.cpp
  format: |
    n: 2..1000, m: 2..1000

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: movietheater
  half: dev
  wrong:
    - time_limit_exceeded/slow_solution.cpp
    - wrong_answer/basic_wa.cpp
  format: |
    n: 3..500, m: 3..500
    top: [.EX]{m}
    repeat n-2:
      row: [.EXS]{m}
    bottom: [.EX]{m}
    require count(row, "S") >= 1

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: nicenumber
  half: dev
  wrong:
    - wrong_answer/basic_wa.cpp
    - wrong_answer/cross_wa_leading_zeroes.cpp
    - wrong_answer/cross_wa_wrong_index.cpp
  format: |
    n: 1..10^9

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: picturerotation
  half: dev
  wrong:
    - wrong_answer/basic_wa.cpp
    - wrong_answer/low_precision.cpp
  format: |
    w: 1..100, h: 1..100, d: 0..1000

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: strongpassword
  half: dev
  wrong:
    - wrong_answer/basic_wa.cpp
  format: |
    password: [a-zA-Z0-9]{1..20}

- repository: EraChanZ/GAPC_problemset
  commit: 5b555a6089e9605c933cbf8fd397a1f85638c84e
  path: twosequences
  half: dev
  wrong:
    - wrong_answer/another_solution_wa.py
    - wrong_answer/basic_wa.cpp
    - wrong_answer/low_limit.cpp
  format: |
    n: 2..10^5, m: 2..10^5, k: 2..min(n, m+1)
    a[n]: 0..10^9 sorted
    b[m]: 0..10^9 sorted

- repository: thorehusfeldt/will-code-for-drinks-F2019
  commit: c454ff4ab22d4e1b79d2025d73f26223fd56e8b5
  path: barshelf
  half: dev
  time_limit: 2
  validator_args: n=200000
  wrong:
    - time_limit_exceeded/all_subsets.py
    - wrong_answer/strict-inequalities.c
  format: |
    n: 1..2*10^5
    h[n]: 1..10^9

- repository: thorehusfeldt/will-code-for-drinks-F2019
  commit: c454ff4ab22d4e1b79d2025d73f26223fd56e8b5
  path: cheaperdrink
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute-force.py
    - wrong_answer/lexicographic.py
    - wrong_answer/lexicographic2.py
    - wrong_answer/no-leading-zeros.py
    - wrong_answer/numerical.py
    - wrong_answer/numerical2.py
  format: |
    n: 1..1000
    repeat n:
      magnet: [0-9]{1..10}

- repository: thorehusfeldt/will-code-for-drinks-F2019
  commit: c454ff4ab22d4e1b79d2025d73f26223fd56e8b5
  path: drinkingsong
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/infinitebottles.py
    - time_limit_exceeded/negativebottles.py
    - wrong_answer/ninetyninebottles1.py
    - wrong_answer/ninetyninebottles2.py
  format: |
    n: 1..99
    drink: [a-zA-Z]{1..20}

- repository: thorehusfeldt/will-code-for-drinks-F2019
  commit: c454ff4ab22d4e1b79d2025d73f26223fd56e8b5
  path: elderscrollbar
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/elderscrollbar.py
    - wrong_answer/extra_line.py
    - wrong_answer/missing_thumb.py
    - wrong_answer/round.py
    - wrong_answer/round_up.py
    - wrong_answer/searchforthumb.py
    - wrong_answer/thumb_always_at_top.py
  format: |
    w: 3..200, h: 3..200, f: 0..30000, n: 1..30000
    repeat n:
      text: [a-zA-Z ]{1..80}

- repository: thorehusfeldt/will-code-for-drinks-F2019
  commit: c454ff4ab22d4e1b79d2025d73f26223fd56e8b5
  path: tgif
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/tgif-feb29-py3.py
    - time_limit_exceeded/tgif-simulate-buggy-py3.py
    - time_limit_exceeded/tgif-simulate-py3.py
    - wrong_answer/tgif_31days-py3.py
    - wrong_answer/tgif_leapday-py3.py
    - wrong_answer/tgif_too_unsure-py3.py
  format: |
    one of:
      day: 1..31, month: JAN|MAR|MAY|JUL|AUG|OCT|DEC
      day: 1..30, month: APR|JUN|SEP|NOV
      day: 1..29, "FEB"
    weekday: MON|TUE|WED|THU|FRI|SAT|SUN

- repository: ChalmersCodingClub/chalmerschallenge22-public
  commit: c01d8c8e94257520665d470382ca53ad6068a27d
  path: problems/cashtransport
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/double_steal.cpp
    - wrong_answer/no_add.cpp
    - wrong_answer/overflow.cpp
  format: |
    n: 2..3*10^5, m: 1..3*10^5, k: 1..m
    balance[n]: 0..10^9
    repeat m:
      a: 0..n-1, b: 0..n-1 where b != a

- repository: ChalmersCodingClub/chalmerschallenge22-public
  commit: c01d8c8e94257520665d470382ca53ad6068a27d
  path: problems/cookiegame
  half: dev
  time_limit: 2
  validator_args: nMax=5000 aMax=1000000000
  wrong:
    - time_limit_exceeded/gustav_brute.cpp
  format: |
    n: 1..5000
    a[n]: 1..10^9

- repository: ChalmersCodingClub/chalmerschallenge22-public
  commit: c01d8c8e94257520665d470382ca53ad6068a27d
  path: problems/pizzaslicing
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/ab2_overflow.cpp
    - time_limit_exceeded/gcd_by_sub.cpp
    - time_limit_exceeded/sqrt_by_loop.cpp
    - time_limit_exceeded/sqrt_by_loop.py
    - wrong_answer/ab_overflow.cpp
    - wrong_answer/ignore_d.cpp
    - wrong_answer/ignore_n.cpp
  format: |
    n: 2..10^18, a: 1..10^18, b: 1..10^18

- repository: ChalmersCodingClub/chalmerschallenge23-public
  commit: 80819afee0fa38f8a94268ef39955692a6d370e1
  path: problems/exponentiallyfun
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/loke_greedy.py
  format: |
    n: 2..30000

- repository: ChalmersCodingClub/chalmerschallenge23-public
  commit: 80819afee0fa38f8a94268ef39955692a6d370e1
  path: problems/memory
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/victor.py
  format: |
    n: 1..10^5, k: 0..2*n
    cards[k]: 1..n

- repository: ChalmersCodingClub/chalmerschallenge23-public
  commit: 80819afee0fa38f8a94268ef39955692a6d370e1
  path: problems/negativegraph
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/loke_iterated_dijkstra.py
    - wrong_answer/loke_optimistic_dijkstra.py
    - wrong_answer/loke_superdijkstra.py
  format: |
    n: 2..10^5, m: 2..10^5, k: 0..min(50, m), home: 0..n-1, goal: 0..n-1
    repeat m:
      a: 0..n-1, b: 0..n-1, c: -10^9..10^9

- repository: ChalmersCodingClub/chalmerschallenge23-public
  commit: 80819afee0fa38f8a94268ef39955692a6d370e1
  path: problems/pubrunda
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/main.py
    - wrong_answer/no_plus_one.cpp
  format: |
    n: 1..10^5
    repeat n:
      name: [a-zA-Z]{1..10} distinct, k: 0..10^4, t: 1..10^4

- repository: ChalmersCodingClub/chalmerschallenge25
  commit: 90f20a2ffb37be1c88e3387b864e74fb75cce251
  path: problems/ccclager
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/forgot_special.cpp
  format: |
    n: 1..2*10^5, m: 0..2*10^5
    repeat n:
      name: /[A-Z][a-z]{2,9}/ distinct, d: 0..10^9
    repeat m:
      l: 0..10^9, r: l..10^9

- repository: ChalmersCodingClub/chalmerschallenge25
  commit: 90f20a2ffb37be1c88e3387b864e74fb75cce251
  path: problems/overnightoats
  half: dev
  time_limit: 2
  validator_args: maxn=300000
  wrong:
    - wrong_answer/offbyone.py
    - wrong_answer/offbyone2.py
  format: |
    n: 1..3*10^5
    x: 1..3*10^5
    repeat n:
      action: ADD|EAT|PASS

- repository: ChalmersCodingClub/chalmerschallenge25
  commit: 90f20a2ffb37be1c88e3387b864e74fb75cce251
  path: problems/polkagris
  half: dev
  time_limit: 2
  validator_args: maxn=10000000
  wrong:
    - wrong_answer/extendable_substring.cpp
    - wrong_answer/extendable_substring2.cpp
  format: |
    n: 1..10^7, t: 1..n
    available: [A-Z]{n}
    desired: [A-Z]{t}

- repository: ChalmersCodingClub/chalmerschallenge25
  commit: 90f20a2ffb37be1c88e3387b864e74fb75cce251
  path: problems/tidsfordriv
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/bruh.py
  format: |
    n: 1..51
    repeat n distinct:
      card: /([2-9AJQK]|10)[CSDH]/

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/atlogur
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/first.py
    - wrong_answer/last.py
    - wrong_answer/max_damage.py
    - wrong_answer/max_health.py
    - wrong_answer/max_ratio.py
  format: |
    n: 1..1000
    repeat n:
      h: 1..10^4, s: 1..10^4

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/deildajofnudur
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/technically_linear.cpp
    - wrong_answer/obo.cpp
    - wrong_answer/sz25.cpp
  format: |
    n: 1..200
    s: [a-z]{n}

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/eindahradall
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/dp.py
    - run_time_error/modmul.py
    - time_limit_exceeded/brute.py
    - time_limit_exceeded/naivefactor.cpp
    - wrong_answer/modfail.py
  format: |
    t: 1..100
    repeat t:
      n: 1..10^18

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/flaedasmidi
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/adj_mat.py
    - wrong_answer/old_stress_sink_fail.py
    - wrong_answer/wasteful.py
  format: |
    n: 1..1000, m: n..1000

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/girdingaherping
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute_simple_check.cpp
    - wrong_answer/right_bound_fail.cpp
  format: |
    n: 3..5*10^4
    repeat n distinct:
      x: -10^9..10^9, y: -10^9..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/hvertskalmaeta
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/flipped.cpp
  format: |
    town: Reykjavik|Kopavogur|Hafnarfjordur|Reykjanesbaer|Akureyri|Gardabaer|Mosfellsbaer|Arborg|Akranes|Fjardabyggd|Mulathing|Seltjarnarnes

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/kaffiskommtun
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/unnar_memlim.py
    - time_limit_exceeded/arnar_naive.cpp
    - time_limit_exceeded/arnar_naive_opt.cpp
    - time_limit_exceeded/no_bs.py
    - wrong_answer/obo.py
  format: |
    n: 1..10^6, c: 1..500, t: 1..10^9
    times[n]: 1..10^9 sorted

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/majorskyrsla
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/arnarp_veryslow.py
    - time_limit_exceeded/bogo.cpp
    - wrong_answer/assume_ascent.cpp
    - wrong_answer/contains_end.py
  format: |
    n: 1..10^5, k: 0..n*(n-1)/2

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/spilahlustun
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/direct.cpp
  format: |
    n: 1..5*10^5, q: 1..5*10^5
    repeat q:
      i: 1..n, j: i..n

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/austanatlantshafs
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/naive.cpp
    - wrong_answer/assume_order.cpp
    - wrong_answer/eqfail.cpp
  format: |
    n: 1..10^5
    "jord", "jord", first: -1..-1 | 1..10^9
    repeat n-1:
      s: [a-z]{1..20} distinct, t: [a-z]{1..20} where t != s, x: -1..-1 | 1..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/bjagadbedaltal
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/only_abs_acc.cpp
    - wrong_answer/low_acc.py
    - wrong_answer/no_log_trick.py
  format: |
    n: 1..10^5 where n % 2 == 1
    x[n]: 0.000001..1000000000 decimals 6

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/chilicomcarne
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hyper_stupid.cpp
    - wrong_answer/overflow.cpp
  format: |
    one of:
      "1", "sinni", period: daglega|vikulega|arlega
      times: 2..10, "sinnum", periods: daglega|vikulega|arlega
    repeat 2:
      one of:
        "1", unit: sekunda|minuta|klukkustund|dagur|vika|ar
        n: 2..10, units: sekundur|minutur|klukkustundir|dagar|vikur|ar

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/deildadrottnun
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/backtrack.cpp
    - wrong_answer/overflow.cpp
  format: |
    n: 1..10^10

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/einfasaeindahradall
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/nogray.py
    - time_limit_exceeded/quadratic.cpp
    - wrong_answer/oob.py
  format: |
    n: 1..10
    bound[2*n]: -10^9..10^9
    p: 1..10^5
    repeat p:
      x[n]: bound[2*index-1]..bound[2*index]
    q: 1..10^5
    repeat q:
      query[2*n]: -10^9..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/fljugandi
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/noshuffle.cpp
    - run_time_error/overflow.cpp
    - time_limit_exceeded/atli.py
    - wrong_answer/noweight.cpp
    - wrong_answer/upfail.cpp
  format: |
    n: 1..5*10^4, h: 0..10^9
    sx: -10^9..10^9, sy: -10^9..10^9
    ex: -10^9..10^9, ey: -10^9..10^9
    repeat n distinct:
      x: -10^9..10^9, y: -10^9..10^9
    m: 1..10^5
    repeat m:
      j: 1..n, r: 1..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/glotudgildi
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/nomemo.cpp
    - wrong_answer/overflow.cpp
  format: |
    n: 0..16
    score[n]: 0..16

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/hoskuldarhaska
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/slow_sort.cpp
    - wrong_answer/no_sort.cpp
  format: |
    n: 1..100
    repeat n:
      k: 1..100, word[k]: [a-zA-Z]{1..20} distinct
    sum word <= 10^5

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/innvols
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/very_wrong_order.cpp
    - wrong_answer/wrong_order.cpp
  format: |
    s: [ACGT]{1..100}

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/ataleoftwoqueues
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/forgot_equal.py
    - wrong_answer/forgot_left.py
    - wrong_answer/forgot_right.py
  format: |
    n: 1..5000, m: 1..5000
    left[n]: 0..60
    right[m]: 0..60

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/backtostudying
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/bjarki_flow_faster.cpp
    - wrong_answer/bjarki_overflow.cpp
  format: |
    n: 1..2*10^5
    repeat n:
      d: 1..10^9 distinct, c: 1..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/circularpainting
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/bjarki_3.cpp
    - wrong_answer/ceil.cpp
    - wrong_answer/floor.cpp
    - wrong_answer/round.cpp
  format: |
    n: 1..360
    repeat n:
      d: 1..360, inner: 0..1000, outer: inner..1000
    require sum(d) == 360

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/dangerzone
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/equal_gap.cpp
    - wrong_answer/forgot_wall.cpp
    - wrong_answer/min_dist.cpp
    - wrong_answer/min_dist2.cpp
    - wrong_answer/no_gap.cpp
  format: |
    n: 0..5000
    repeat n distinct:
      x: -10^9..10^9, y: 40..10^9 where x^2 + y^2 >= 280^2

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/emergencyexits
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute-ends.cpp
    - time_limit_exceeded/brute-starts.cpp
    - time_limit_exceeded/spfa.cpp
    - time_limit_exceeded/spfa.py
    - wrong_answer/undirected.cpp
  format: |
    n: 1..2*10^5, m: 0..2*10^5, k: 1..n
    exits[k]: 1..n distinct
    graph n m simple directed, s: 0..10^6

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/fetchthestuff
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/backtracking.cpp
    - time_limit_exceeded/backtracking2.cpp
    - wrong_answer/empty.cpp
    - wrong_answer/impossible.cpp
    - wrong_answer/n.cpp
  format: |
    n: 3..5000, m: 1..10^5, k: 1..min(30, n-2)
    p[k]: 2..n-1 distinct
    graph n m directed where u != v, state: open|locked

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/grouplockers
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute.cpp
    - time_limit_exceeded/brute_break.cpp
    - wrong_answer/brute_break.cpp
    - wrong_answer/random.cpp
  format: |
    n: 1..10^9, m: 1..5*10^5
    c: [0-4]{m}

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: rupc/2019/hotdogdeals
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/bjarki_backtracking.cpp
    - time_limit_exceeded/bjarki_backtracking_branch.cpp
    - time_limit_exceeded/bjarki_backtracking_branch2.cpp
    - time_limit_exceeded/bjarki_backtracking_branch3.cpp
    - wrong_answer/bjarki_dp.py
  format: |
    n: 0..500, m: 0..500

- repository: xtof-durr/Kattis-SWERC-2025
  commit: 214afcbbbaf644ecb8160d70141edb3ef3f162e6
  path: adjustingdrones
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute.cpp
  format: |
    t: 1..10^4
    repeat t:
      n: 1..2*10^5, k: 1..n
      a[n]: 1..2*n
    sum n <= 2*10^5

- repository: xtof-durr/Kattis-SWERC-2025
  commit: 214afcbbbaf644ecb8160d70141edb3ef3f162e6
  path: factorytable
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/raphael_bug1.cpp
    - wrong_answer/raphael_bug2.cpp
  format: |
    t: 1..500
    repeat t:
      n: 2..100
      a[n]: 1..10^9

- repository: xtof-durr/Kattis-SWERC-2025
  commit: 214afcbbbaf644ecb8160d70141edb3ef3f162e6
  path: jewelsbuilding
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/n3.cpp
    - wrong_answer/gpt_wrong.cpp
    - wrong_answer/gpt_wrong_2.cpp
  format: |
    t: 1..500
    repeat t:
      n: 1..4000, m: 1..n
      a[n]: 1..10^9
      b[m]: 1..10^9
    sum n <= 4000

- repository: xtof-durr/Kattis-SWERC-2025
  commit: 214afcbbbaf644ecb8160d70141edb3ef3f162e6
  path: lfs
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/na_plus_qa2logn.cpp
    - time_limit_exceeded/na_plus_qa2logn_break.cpp
    - wrong_answer/gpt.cpp
  format: |
    n: 1..5*10^5, q: 1..5*10^5
    s: [a-z]{n}
    repeat q:
      l: 1..n, r: l..n

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/roadwork
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/fredrik_tnn.cpp
    - time_limit_exceeded/fredrik_tnn_optimized.cpp
    - wrong_answer/fredrik_too_greedy.cpp
    - wrong_answer/fredrik_wronginit.cpp
    - wrong_answer/hex539-dp-greedy.cc
  format: |
    t: 4..180, n: 1..250
    repeat n:
      d: W|E, a: 0..86399, r: 0..3600

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/squares
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/squ-mipi-brute.cpp
    - time_limit_exceeded/squ-mipi-multiset.cpp
    - time_limit_exceeded/squ-mipi-smarter.cpp
    - wrong_answer/mipi-no-LL.cpp
    - wrong_answer/mipi-no-eps-equality.cpp
  format: |
    n: 1..2000
    repeat n distinct:
      x1: -10^4..10^4, y1: -10^4..10^4, x2: -10^4..10^4, y2: -10^4..10^4 where x2 != x1 or y2 != y1

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/trainpassengers
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/fredrik-nocheckwait.py
    - wrong_answer/per.cc
    - wrong_answer/per2.cc
    - wrong_answer/vinyals-checkoutafterin.py
    - wrong_answer/vinyals-nocheckend.py
  format: |
    c: 1..10^9, n: 2..100
    repeat n:
      left: 0..10^9, entered: 0..10^9, stayed: 0..10^9

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/icar
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/vinyals.cc
    - wrong_answer/erik.cpp
    - wrong_answer/lukas-2semaphores.cpp
    - wrong_answer/lukas-middleonlyfinish.cpp
    - wrong_answer/lukas-notwomiddle.cpp
  format: |
    n: 1..16
    repeat n-1:
      t: 0..99, g: 40..50, r: 40..50 where t < g + r

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/justaquiz
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/erik_float.cpp
    - wrong_answer/lukas.cpp
  format: |
    t: 1..100, n: 1..10^5
    repeat n distinct:
      line: /[!->@-~]+( [!->@-~]+)*\? [!-~]+/
    sum line <= 2*10^5

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/stockbroker
  half: dev
  wrong:
    - wrong_answer/cap_minus1.cc
    - wrong_answer/cap_plus1.cc
    - wrong_answer/lukas-unsigned.cc
    - wrong_answer/start_minus1.cc
    - wrong_answer/start_plus1.cc
  format: |
    d: 1..365
    repeat d:
      p: 1..500

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/tower
  half: dev
  wrong:
    - time_limit_exceeded/per_bm.cc
    - time_limit_exceeded/per_mcm.cc
    - time_limit_exceeded/per_mcm2.cc
  format: |
    n: 1..250000
    repeat n:
      s: 1..10^9, t: s..10^9

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/gcpc
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/antti_set.cpp
    - time_limit_exceeded/antti_brute.cpp
    - time_limit_exceeded/antti_wrong4.cpp
    - wrong_answer/antti_comp.cpp
    - wrong_answer/antti_wrong1.cpp
  format: |
    n: 1..10^5, m: 1..10^5
    repeat m:
      t: 1..n, p: 1..1000

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/importspaghetti
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/pgd.py
    - wrong_answer/few_starts.py
  format: |
    n: 1..500
    names[n]: [a-z]{1..8} distinct
    repeat n:
      name: [a-z]{1..8} where name == names[index], k: 0..n
      repeat k distinct:
        one of:
          "import", single: [a-z]{1..8} where count(names, single) == 1
          "import", several: /[a-z]{1,8}(, [a-z]{1,8}){1,499}/

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/judgingmoose
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/pehrs.py
    - wrong_answer/pgd.py
  format: |
    l: 0..20, r: 0..20

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/kayaking
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/n2_try_all_opts.cc
    - time_limit_exceeded/ulf_n4.py
    - wrong_answer/overuse.cc
    - wrong_answer/skip_bb.cc
    - wrong_answer/skip_be.cc
  format: |
    b: 0..10^5, n: 0..10^5-b, e: 0..10^5-b-n where (b+n+e) % 2 == 0 and b+n+e >= 2
    sb: 1..998, sn: sb+1..999, se: sn+1..1000
    c[(b+n+e)/2]: 1..10^5

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2023/problems/toskupokkun
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute.cpp
    - wrong_answer/edge_bound.py
    - wrong_answer/forget_last.py
    - wrong_answer/unnar_missing_check.py
  format: |
    n: 1..250000, t: 1..10^18
    repeat n:
      x: 1..10^9, y: 1..10^9, z: 1..10^9

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/jadarjud
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/nogroups.cpp
    - wrong_answer/nopfail.cpp
  format: |
    n: 1..5*10^5, q: 1..5*10^5
    repeat q:
      one of:
        "j", a: 1..n, b: 1..n where b != a
        "u"
        "p", c: 1..n

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/kjordaemikonigsbergs
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/brute.py
    - time_limit_exceeded/quad_worst_case.py
    - wrong_answer/brute_no_check.py
    - wrong_answer/hh_fail_swap.cpp
    - wrong_answer/hh_multiset_largest.cpp
  format: |
    n: 1..10^5
    d[n]: 0..10^6
    sum d <= 2*10^6

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/lafhraeddir
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/edmond_karp.cpp
    - time_limit_exceeded/no_bs.cpp
    - wrong_answer/greedy.cpp
    - wrong_answer/lowbounds.cpp
    - wrong_answer/overflow.cpp
  format: |
    l: 1..500, e: 1..500
    repeat e:
      apple: [a-z]{1..20} distinct, power: 1..10^9, stock: 1..10^9
    repeat l:
      doctor: [a-z]{1..20} distinct, strength: 1..10^9, number: 1..10^9, k: 0..min(20, e), resists[k]: [a-z]{1..20} distinct

- repository: keppnisforritun/keppnir
  commit: be5a8b916af208d0550b923439f2b7b3215a45b2
  path: fkhi/2024/problems/mergjadmal
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hyper_stupid.py
    - wrong_answer/disjointed.py
  format: |
    s: [!-~]{0..999}

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/amanda
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/pgd-hex-slow.py
    - wrong_answer/per.cc
    - wrong_answer/pgd-hex-ignore-0.py
    - wrong_answer/pgd-hex-ignore-1.py
  format: |
    n: 2..200000, m: 1..min(200000, n*(n-1)/2)
    graph n m simple, c: 0..2

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/basincity
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hex539.cc
    - time_limit_exceeded/mdr-cc-deg2.cpp
    - time_limit_exceeded/mdr-cc.cpp
    - time_limit_exceeded/mipi-mdr-greedy-brute.cpp
    - time_limit_exceeded/mipi-total-brute.cpp
  format: |
    k: 0..15
    n: 1..10^5
    repeat n:
      d: 0..min(4, n-1), near[d]: 1..n distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/catalansquare
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/mipi-pascal.cpp
    - time_limit_exceeded/mipi-recurrence.cpp
    - wrong_answer/hex539-float.c
    - wrong_answer/hex539-overflow.c
  format: |
    n: 0..5000

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/ceremony
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hex539.cc
    - wrong_answer/hex539-nosort.py
  format: |
    n: 2..10^5
    h[n]: 1..10^6

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/clockpictures
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hex539-ngrams.cc
    - time_limit_exceeded/hex539-string_find.cc
    - time_limit_exceeded/hex539-suffarray.cc
    - time_limit_exceeded/vinyals-n2.cc
    - wrong_answer/hex539-checksum.cc
  format: |
    n: 2..200000
    a[n]: 0..359999 distinct
    b[n]: 0..359999 distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2014/ncpc2014/outing
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/hex539-backtracking-individual.cc
    - time_limit_exceeded/hex539-backtracking-smart.cc
    - wrong_answer/hex539-dp-minmax.cc
    - wrong_answer/hex539-greedy.cc
    - wrong_answer/out-mipi-wrongDP.cpp
  format: |
    n: 1..1000, k: 1..n
    x[n]: 1..n

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/adjoin
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/over_initialization.cpp
    - time_limit_exceeded/standard_dia.cpp
    - wrong_answer/erik.cpp
    - wrong_answer/vinyals.cc
  format: |
    n: 1..10^5, m: 0..n-1
    graph n m simple acyclic from 0

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/bells
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/erik.cpp
    - wrong_answer/lukas-duplicate.cpp
    - wrong_answer/lukas.cpp
  format: |
    n: 1..8

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/entertainmentbox
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/lukas.cpp
    - wrong_answer/lukas-minus1.cpp
  format: |
    n: 2..10^5, k: 1..n-1
    repeat n:
      x: 0..10^9-1, y: x+1..10^9

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/floppy
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/jonmv_too_long.c
    - wrong_answer/jonmv_too_short.c
  format: |
    f: 1..10
    repeat f:
      t: 1..10^4, n: 1..100
      repeat n:
        start: 0..10^6-1 distinct, stop: start+1..10^6 distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/goblingardenguards
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/lukas-nobsearch-horisontal.cpp
    - time_limit_exceeded/lukas-nobsearch.cpp
    - time_limit_exceeded/osk-loop-goblins.cc
    - time_limit_exceeded/pehrs-bisect.py
    - time_limit_exceeded/pehrs-striping.py
  format: |
    g: 1..10^5
    repeat g:
      x: 0..10^4, y: 0..10^4
    m: 1..20000
    repeat m:
      u: 0..10^4, v: 0..10^4, r: 1..100

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2015/ncpc2015/heropower
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/Bj0rnStepHalfMilliseconds.cpp
    - time_limit_exceeded/lukas-nsqp.cpp
    - time_limit_exceeded/lukas-quadratic.cpp
    - wrong_answer/lukas-closedinterval.cpp
    - wrong_answer/lukas-onecharge.cpp
  format: |
    n: 1..50000, p: 0..min(100, n/2)
    t[n]: 0..5*10^7 distinct sorted
    repeat p:
      s: t[1]..t[n]-1 distinct, e: s+1..t[n] distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/artwork
  half: dev
  wrong:
    - time_limit_exceeded/antti_brute.cpp
    - time_limit_exceeded/slow_unionfind.cc
  format: |
    n: 1..1000, m: 1..1000, q: 1..10^4
    repeat q:
      x1: 1..n, y1: 1..m, x2: x1..n, y2: y1..m where x1 == x2 or y1 == y2

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/autocorrect
  half: dev
  wrong:
    - time_limit_exceeded/quadratic_dynprog.cc
    - time_limit_exceeded/quadratic_trie.cc
  format: |
    n: 1..10^5, m: 1..10^5
    repeat n:
      known: [a-z]{1..2^20} distinct
    repeat m:
      typed: [a-z]{1..2^20}
    sum known <= 2^20
    sum typed <= 2^20
    require sum(known) + sum(typed) + n + m + 4 <= 2^20

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/cardhand
  half: dev
  wrong:
    - wrong_answer/skip-dir-00.cc
    - wrong_answer/skip-dir-01.cc
    - wrong_answer/skip-dir-02.cc
    - wrong_answer/skip-dir-03.cc
    - wrong_answer/skip-dir-04.cc
  format: |
    n: 1..52
    card[n]: /[2-9TJQKA][shdc]/ distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/compass
  half: dev
  wrong:
    - wrong_answer/compwrong_pgd.py
  format: |
    a: 0..359
    b: 0..359

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/dogs
  half: dev
  wrong:
    - time_limit_exceeded/lukas-quadratic.cc
    - wrong_answer/dogs.vinyals.cc
    - wrong_answer/not_inside_house.cc
    - wrong_answer/skip_199998th_step.cc
  format: |
    repeat 2:
      n: 2..10^5
      repeat n:
        x: 0..10^4, y: 0..10^4

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2016/ncpc2016-packages/exponial
  half: dev
  wrong:
    - time_limit_exceeded/antti.cpp
    - time_limit_exceeded/antti_faster.cpp
    - time_limit_exceeded/slow_phi.cc
    - wrong_answer/assume_gcd_converge.cc
    - wrong_answer/assume_relprime.cc
  format: |
    n: 1..10^9, m: 1..10^9

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/airportcoffee
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/js_badend.cpp
    - run_time_error/js_nodone.cpp
    - run_time_error/js_nodrink.cpp
    - time_limit_exceeded/js_bruteforce.cpp
    - time_limit_exceeded/js_onlysomemore.cpp
  format: |
    l: 1..10^11, a: 1..199, b: a+1..200, t: 0..300, r: 1..1200
    n: 0..min(500000, l+1)
    cart[n]: 0..l distinct sorted

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/bestrelayteam
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/jimmy_n4.c
    - time_limit_exceeded/js_n4_ints.cpp
    - time_limit_exceeded/js_n4_pruning.cpp
    - wrong_answer/js_random_pruning.cpp
    - wrong_answer/ulf_greedy.cpp
  format: |
    n: 4..500
    repeat n:
      name: [A-Z]{2..20} distinct, a: 8.00..19.99, b: 8.00..19.99 where b <= a

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/compasscard
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/per_fastzeros_restcubic.cc
    - wrong_answer/per_fastzeros_without_updates.cc
    - wrong_answer/ulf_no_id_sorting.cpp
  format: |
    n: 1..10^5
    repeat n:
      r: 0..359, g: 0..359, b: 0..359, id: 0..2^31-1 distinct

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/distinctivecharacter
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/antti_brute.cpp
    - wrong_answer/js_assume_random_data.cpp
  format: |
    n: 1..10^5, k: 1..20
    repeat n:
      features: [01]{k}

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/emptyingbaltic
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/bfs.cc
  format: |
    h: 1..500, w: 1..500
    repeat h:
      altitude[w]: -10^6..10^6
    i: 1..h, j: 1..w
    require min(altitude) < 0

- repository: AlexDevyatov/ACM-Contests-Data
  commit: 7cac551ab9622bf01925a5e4c735bc3e0fc0a471
  path: NCPC/2017/ncpc2017-packages/fractaltree
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/js_bad_jump.cpp
    - run_time_error/js_bad_llim.cpp
    - run_time_error/js_leaf_overflows.cpp
    - run_time_error/js_no_compress.cpp
    - run_time_error/js_toolarge_pows.cpp
  format: |
    n: 2..10^5
    p[n-1]: 0..index-1
    k: 0..2^30-1
    q: 1..10^5
    repeat q:
      a: 1..2^30, b: 1..2^30 where b != a

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: altruisticamphibians
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/per_wlogn.cc
    - time_limit_exceeded/quadratic.cc
    - time_limit_exceeded/quadratic_faster.c
  format: |
    n: 1..10^5, d: 1..10^8
    repeat n:
      l: 1..10^8, w: 1..10^8, h: 1..10^8
    sum w <= 10^8

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: deliverydelays
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/dp_exponential.cpp
    - time_limit_exceeded/dp_slow.cpp
    - time_limit_exceeded/slow_dijkstra.py
    - wrong_answer/deliver_all.cpp
    - wrong_answer/deliver_one.cpp
    - wrong_answer/inf_too_low.py
  format: |
    n: 2..1000, m: n-1..min(5000, n*(n-1)/2)
    graph n m simple connected, d: 0..10^8
    k: 1..1000
    repeat k:
      s: 0..10^8 distinct, at: 2..n, t: s..10^8 distinct

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: explosion
  half: dev
  time_limit: 2
  wrong:
    - run_time_error/no_sorting3.cc
    - run_time_error/no_sorting_bottomup.cc
    - time_limit_exceeded/no_sorting.cc
    - wrong_answer/dont_remove_dead_minions.cc
  format: |
    n: 1..5, m: 1..5, d: 1..100
    mine[n]: 1..6
    theirs[m]: 1..6

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: firingphaser
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/corner_angle.cpp
    - time_limit_exceeded/corner_epsilon_wall.cpp
    - wrong_answer/assume_three.cc
    - wrong_answer/assume_unimodal.cc
    - wrong_answer/corner_pairs.cpp
    - wrong_answer/markus.cpp
    - wrong_answer/miss_point_side.cc
    - wrong_answer/per_two_corners.cc
  format: |
    r: 1..15, l: 1..1000
    repeat r:
      x1: 0..999, y1: 0..999, x2: x1+1..1000, y2: y1+1..1000

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: houselawn
  half: dev
  time_limit: 2
  wrong:
    - wrong_answer/int1.py
    - wrong_answer/int2.py
    - wrong_answer/jimmy_one_week.py
    - wrong_answer/pehrs_int.py
    - wrong_answer/pehrs_off_one.py
    - wrong_answer/too_short_simulation.py
  format: |
    l: 1..10^6, m: 1..100
    repeat m:
      mower: /[!-+\--~]([ -+\--~]{0,58}[!-+\--~])?,([1-9][0-9]{0,4}|100000),([1-9][0-9]?|100),([1-9][0-9]{0,3}|100[0-7][0-9]|10080),([1-9][0-9]{0,3}|100[0-7][0-9]|10080)/

- repository: tobbelin/ncpc2018
  commit: 0c47d2a54ffa584f899e139e7dcd98e32649e967
  path: intergalacticbidding
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/mitm.cpp
    - wrong_answer/bt.py
    - wrong_answer/overflow.cpp
  format: |
    n: 1..1000, s: 1..10^1000-1
    repeat n:
      name: [A-Za-z]{1..20} distinct, b: 1..10^1000-1 distinct

- repository: zehnsechs/egoi-2024-testdata
  commit: 47fefa0ff64124f7fd8421aa12b77ad689a0fb29
  path: day1/infiniterace2
  half: dev
  time_limit: 2
  validator_args: maxn=200000 maxq=200000
  wrong:
    - wrong_answer/jb_wrong.py
    - wrong_answer/jb_wrong2.py
  format: |
    n: 2..2*10^5
    q: 1..2*10^5
    repeat q:
      x: 1-n..-1 | 1..n-1

- repository: zehnsechs/egoi-2024-testdata
  commit: 47fefa0ff64124f7fd8421aa12b77ad689a0fb29
  path: day1/teamcoding
  half: dev
  time_limit: 2
  validator_args: maxn=100000 maxk=100000 maxc=100000 graph=tree
  wrong:
    - wrong_answer/charlotte_bip_root.cpp
  format: |
    n: 1..10^5, k: 1..n
    language[n]: 0..k-1
    repeat n-1:
      boss: 0..n-1 where boss != index

- repository: zehnsechs/egoi-2024-testdata
  commit: 47fefa0ff64124f7fd8421aa12b77ad689a0fb29
  path: day2/circlepassing
  half: dev
  time_limit: 2
  validator_args: maxn=500000000 maxm=500000 maxq=20000
  wrong:
    - wrong_answer/jb_m1q1.py
    - wrong_answer/jb_m1q1_wa1.py
    - wrong_answer/jb_m1q1_wa10.py
    - wrong_answer/jb_m1q1_wa11.py
    - wrong_answer/jb_m1q1_wa2.py
    - wrong_answer/jb_m1q1_wa3.py
    - wrong_answer/jb_m1q1_wa4.py
    - wrong_answer/jb_m1q1_wa5.py
    - wrong_answer/jb_m1q1_wa6.py
    - wrong_answer/jb_m1q1_wa7.py
    - wrong_answer/jb_m1q1_wa8.py
    - wrong_answer/jb_m1q1_wa9.py
  format: |
    n: 2..5*10^8, m: 1..min(n, 5*10^5), q: 1..2*10^4
    k[m]: 0..n-1 distinct sorted
    repeat q:
      x: 0..2*n-1, y: 0..2*n-1 where y != x

- repository: egoi-org/egoi-2025
  commit: e3bb2be66c3a837c57c7f8eac3b5173f40129e13
  path: day1/giftboxes
  half: dev
  time_limit: 2
  validator_args: maxn=499999 maxm=500000
  wrong:
    - wrong_answer/n1fails.cpp
    - wrong_answer/tester21_buggy.cpp
  format: |
    t: 1..499999, n: t+1..5*10^5
    a[n]: 0..t-1

- repository: egoi-org/egoi-2025
  commit: e3bb2be66c3a837c57c7f8eac3b5173f40129e13
  path: day1/windturbines
  half: dev
  time_limit: 4
  validator_args: maxn=100000 maxm=100000 maxs=20000000000 maxq=200000 maxw=1000000000
  wrong:
    - wrong_answer/jl_stupid.cpp
    - wrong_answer/jl_stupid_2.cpp
  format: |
    n: 2..10^5, m: n-1..min(10^5, n*(n-1)/2), q: 1..2*10^5
    graph n m from 0 simple connected, c: 1..10^9
    repeat q:
      l: 0..n-1, r: l..n-1

- repository: egoi-org/egoi-2025
  commit: e3bb2be66c3a837c57c7f8eac3b5173f40129e13
  path: day2/currents
  half: dev
  time_limit: 2
  validator_args: maxn=200000 maxm=500000 acyclic=0 line=0 all_to_N=0
  wrong:
    - time_limit_exceeded/recursive.cpp
  format: |
    n: 2..2*10^5, m: n-1..min(5*10^5, n*(n-1))
    graph n m from 0 simple connected directed

- repository: egoi-org/egoi-2025
  commit: e3bb2be66c3a837c57c7f8eac3b5173f40129e13
  path: day2/imo
  half: dev
  time_limit: 2
  validator_args: maxn=20000 maxm=100 maxk=100
  wrong:
    - wrong_answer/heuristic.cpp
    - wrong_answer/wrong-tiebreak.cpp
  format: |
    n: 2..20000, m: 1..100, k: 1..100
    repeat n:
      a[m]: 0..k

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/drivinglanes
  half: dev
  wrong:
    - time_limit_exceeded/drivinglanes-zf.py
  format: |
    n: 1..250, m: 1..250
    k: 1..10^6, r: 1..10^6
    repeat n:
      l: 1..10^6
    repeat n-1:
      s: 1..10^6, c: -((s-1)/m)..10^6

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/gwensgift
  half: dev
  wrong:
    - wrong_answer/kth-perm.cc
  format: |
    n: 2..1000, k: 1..10^18

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/hindex
  half: dev
  wrong:
    - wrong_answer/only-values-in-input.cc
  format: |
    n: 1..10^5
    repeat n:
      c: 0..10^9

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/neighborhoodwatch
  half: dev
  wrong:
    - time_limit_exceeded/n2.cc
    - wrong_answer/neighbourhoodwatch-hc.cpp
  format: |
    n: 1..2*10^5, k: 0..n
    repeat k:
      h: 1..n distinct

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/plowking
  half: dev
  wrong:
    - wrong_answer/overflow64.cc
  format: |
    n: 2..10^6, m: n-1..n*(n-1)/2

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/rainbowroadrace
  half: dev
  wrong:
    - wrong_answer/take_most_colours.cc
  format: |
    n: 7..343, m: max(7, n-1)..min(2401, n*(n-1)/2)
    graph n m simple connected where u < v, d: 1..16807, c: [ROYGBIV]{1}
    require count(c, "R") >= 1
    require count(c, "O") >= 1
    require count(c, "Y") >= 1
    require count(c, "G") >= 1
    require count(c, "B") >= 1
    require count(c, "I") >= 1
    require count(c, "V") >= 1

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/smallschedule
  half: dev
  wrong:
    - wrong_answer/smallschedule-zf-wa.cpp
  format: |
    q: 2..1000, m: 1..10^6, s: 0..10^6, l: 0..10^6

- repository: icpc/na-rocky-mountain-2018-public
  commit: 8765869ab30e1f5096e537db91e83c0714e4f8c3
  path: problems/treasurespotting
  half: dev
  wrong:
    - time_limit_exceeded/treasure-db.py
    - wrong_answer/hc-double.cc
    - wrong_answer/hc-double2.cc
    - wrong_answer/zf-double.cc
  format: |
    w: 0..1000, p: 1..1000
    tx: -10^9..10^9, ty: -10^9..10^9
    repeat w:
      x1: -10^9..10^9, y1: -10^9..10^9, x2: -10^9..10^9, y2: -10^9..10^9 where x2 != x1 or y2 != y1
    repeat p:
      x: -10^9..10^9, y: -10^9..10^9 where x != tx or y != ty, fx: -10^9..10^9, fy: -10^9..10^9 where fx != x or fy != y

- repository: ghamerly/acpc-2017
  commit: 87c377e1bc89d1de521afdaeda21637bfe6da5c5
  path: euphemisms
  half: dev
  time_limit: 2
  wrong:
    - time_limit_exceeded/bf.cpp
  format: |
    t: 1..100
    repeat t:
      n: 1..30
      repeat n:
        word: [01]{1..13}
      text: [01]{1..3000}

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/double-palindrome
  half: dev
  wrong:
    - soltl.cpp
    - stupid.cpp
  format: |
    n: 1..10^5, k: 1..26

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/foreach
  half: dev
  wrong:
    - foreach_pkun_wa.cpp
  format: |
    n: 1..50
    s[n]: 1..100
    t[n]: 1..100

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/golf
  half: dev
  wrong:
    - golf_tourist_simu.cpp
  format: |
    w: 4..5*10^8, h: 4..5*10^8
    n: 4..1000
    repeat n distinct:
      x: 1..w-1, y: 1..h-1
    t: 1..100
    repeat t:
      sx: 1..w-1, sy: 1..h-1

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/high
  half: dev
  wrong:
    - h_ildar_slow.cpp
    - halting_nn_slow.cpp
    - halting_nn_wa1.cpp
  format: |
    n: 1..200000
    a[n]: 1..10^6
    sum a <= 10^6
    q: 1..10^5
    t[q]: 1..10^6
    require max(t) <= sum(a)

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/kingdom
  half: dev
  wrong:
    - kingdom_iq300.cpp
    - kingdom_iq300_wa.cpp
    - kingdom_pm_random.cpp
  format: |
    n: 1..1000, m: 1..1000
    repeat n:
      row: [.A-Z]{m}
    require count(row, "A") == 1
    require count(row, "B") <= 1 and count(row, "C") <= 1 and count(row, "D") <= 1
    require count(row, "E") <= 1 and count(row, "F") <= 1 and count(row, "G") <= 1
    require count(row, "H") <= 1 and count(row, "I") <= 1 and count(row, "J") <= 1
    require count(row, "K") <= 1 and count(row, "L") <= 1 and count(row, "M") <= 1
    require count(row, "N") <= 1 and count(row, "O") <= 1 and count(row, "P") <= 1
    require count(row, "Q") <= 1 and count(row, "R") <= 1 and count(row, "S") <= 1
    require count(row, "T") <= 1 and count(row, "U") <= 1 and count(row, "V") <= 1
    require count(row, "W") <= 1 and count(row, "X") <= 1 and count(row, "Y") <= 1
    require count(row, "Z") <= 1

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/lengths
  half: dev
  wrong:
    - critical-exponent_just_dfs_ag.cpp
    - critical-exponent_n2_ag.cpp
    - critical-exponent_small_ans_ag.cpp
  format: |
    w: [a-z]{1..200000}

- repository: Shahraaz/CP_P_S5
  commit: b068ad02d34338337e549d92a14e3b3d9e8df712
  path: ICPC_Mirrors/Nitc_13.0/problems/problems/managing
  half: dev
  wrong:
    - slow.cpp
  format: |
    t: 1..10
    repeat t:
      n: 3..2000
      a[n]: 1..10^9

- repository: TheDayG0ne/KHSU-contest
  commit: 18df8121d9fae43d608fde5612abdd506c5b43b0
  path: contest-files/problems/annihilating-left-right-jumps
  half: dev
  wrong:
    - brute.cpp
  format: |
    n: 1..10^5
    repeat n:
      x: 1..10^9 distinct, d: -1..1 where d != 0

- repository: TheDayG0ne/KHSU-contest
  commit: 18df8121d9fae43d608fde5612abdd506c5b43b0
  path: contest-files/problems/best-majority-segment-for-each
  half: dev
  wrong:
    - bad_bs.cpp
    - bad_greedy.cpp
    - bad_tricky.cpp
    - brute.cpp
    - brute_wrong.cpp
  format: |
    n: 1..200000
    a[n]: 1..10^9

- repository: TheDayG0ne/KHSU-contest
  commit: 18df8121d9fae43d608fde5612abdd506c5b43b0
  path: contest-files/problems/make-box-from-3-arrays
  half: dev
  wrong:
    - brute_n2.cpp
    - solution_overflow.cpp
  format: |
    repeat 3:
      n: 1..30000, l[n]: 1..10^4

- repository: TheDayG0ne/KHSU-contest
  commit: 18df8121d9fae43d608fde5612abdd506c5b43b0
  path: contest-files/problems/make-numbers-equal-by-mul-div
  half: dev
  wrong:
    - solution_wrong.cpp
    - solution_wrong2.cpp
  format: |
    m: 1..10^9, d: 1..10^9
    a: 0..10^9, b: 0..10^9

- repository: TheDayG0ne/KHSU-contest
  commit: 18df8121d9fae43d608fde5612abdd506c5b43b0
  path: contest-files/problems/min-cards-cover-all-numbers
  half: dev
  wrong:
    - greedy.cpp
  format: |
    n: 1..10^5
    a[n]: permutation
    b[n]: permutation

- repository: cheng1559/BUPT-ISTPC
  commit: e8eac3f8d0ff649234c4ac160a0425d3db5a069a
  path: Round-10/contest-38526/problems/r10-cat-tail
  half: dev
  wrong:
    - brute.py
  format: |
    k: 1..10^15

- repository: cheng1559/BUPT-ISTPC
  commit: e8eac3f8d0ff649234c4ac160a0425d3db5a069a
  path: Round-10/contest-38526/problems/r10-path-huaguang
  half: dev
  wrong:
    - forget-all-even.py
    - forget-start.py
    - print-yes.py
  format: |
    n: 3..200, m: n-1..n*(n-1)/2
    graph n m simple connected where u < v

- repository: cheng1559/BUPT-ISTPC
  commit: e8eac3f8d0ff649234c4ac160a0425d3db5a069a
  path: Round-10/contest-38526/problems/r10-shortest-path
  half: dev
  wrong:
    - ignore-blue.py
    - ignore-color.py
    - spfa.cc
  format: |
    n: 3..2*10^5, m: 0..min((n+1)*(n+2)/2, 2*10^5), k: max(0, 2-m)..min((n+1)*(n+2)/2, 2*10^5)-m
    graph n+2 m+k simple where u < v, w: 0..10^4

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/knapsack-123
  half: dev
  wrong:
    - slow.cpp
  format: |
    a[3]: 0..10^9

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/lis-5-count
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 1..5
    repeat n:
      a: 1..1000, b: a..1000

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/matrix-shift
  half: dev
  wrong:
    - 1256Problem_12_User_8th_team017.cpp
    - slow.cpp
  format: |
    n: 1..200, q: 1..10^5
    repeat q:
      t: 1..2, l: 0..n-1, r: l..n-1, d: 0..n-1

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/odd-discount
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 1..20, m: 1..10^5
    repeat m:
      c: 1..10^4, k: 1..n, a[k]: 1..n distinct

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/queen-dominating-set-count
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 1..10^9, m: 1..10^9, k: 1..min(n*m, 8)

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/set-longest-common-subsequence
  half: dev
  wrong:
    - slow.cpp
    - slow_optimized.cpp
  format: |
    n: 1..3000, m: 1..3000, l: 1..3000
    a[n]: 1..l
    repeat m:
      k: 1..3000, b[k]: 1..l
    sum k <= 3000

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/sparse-graph-shortest-path-query
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 1..10^5, m: n+1..n+99, q: 1..10^5
    graph n m connected
    repeat q:
      s: 1..n, t: 1..n

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/square-connectivity
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 1..10^5, m: 1..10^5
    graph n m

- repository: ftiasch/problem-setting-public
  commit: ad6c1c9775cb373ef3a65e3a77a1841538d2e525
  path: 2016-sichuan-polygon/problems/tree-eulerian-cycle-count
  half: dev
  wrong:
    - slow.cpp
  format: |
    n: 2..10^5
    tree n, c: 1..10^6
    sum c <= 10^6

- repository: beloofficial/Dev-C
  commit: 64471bf2a2da7d3bf40f15445e397112648c189f
  path: Respa2015/ro2015-9/problems/2n-matching
  half: dev
  wrong:
    - neighbor_min_max.cpp
    - nlogn.cpp
    - sol_5000.cpp
    - sol_5000_faster.cpp
    - stupid_2_pow_n.cpp
  format: |
    n: 1..10^5
    a[2*n]: 1..10^5

- repository: beloofficial/Dev-C
  commit: 64471bf2a2da7d3bf40f15445e397112648c189f
  path: Respa2015/ro2015-9/problems/goodnumbers
  half: dev
  wrong:
    - goodnumbers_yu_slow.cpp
    - slow.cpp
  format: |
    a: 0..10^9, c: 0..10^9, l: 0..10^9, r: 0..10^9

- repository: beloofficial/Dev-C
  commit: 64471bf2a2da7d3bf40f15445e397112648c189f
  path: Respa2015/ro2015-9/problems/pair-of-nonintersected-intervals
  half: dev
  wrong:
    - sol-adilet-wa.cpp
    - sol1000.cpp
    - sol50.cpp
    - sol500.cpp
    - stupid_n5.cpp
  format: |
    n: 1..5000
    a[n]: 1..n

- repository: beloofficial/Dev-C
  commit: 64471bf2a2da7d3bf40f15445e397112648c189f
  path: Respa2015/ro2015-9/problems/palm-reordering
  half: dev
  wrong:
    - solution-wa-2.cpp
    - solution-wa-3.cpp
    - solution-wa-ll.cpp
    - solution-wa.cpp
    - stupid-2-wa-ll.cpp
  format: |
    n: 1..10^5
    h[n]: 1..10^9
    c[n]: 1..10^9

- repository: ksercs/school_olympiads
  commit: e9cdb8e33e38aff98a9fd3ecff502a21bdf360aa
  path: 2015/Респа_разбор/10/ro2015-10-11/problems/cafe
  half: dev
  wrong:
    - solution-wa.cpp
    - stupid-2.cpp
    - stupid.cpp
  format: |
    n: 1..500, m: 1..500, k: 1..500
    c[m]: 1..500
    p[k]: 1..500
    repeat n:
      x: 0..m, a[x]: 1..m distinct
    repeat n:
      y: 0..k, b[y]: 1..k distinct
    require sum(x) + sum(y) <= 2000

- repository: ksercs/school_olympiads
  commit: e9cdb8e33e38aff98a9fd3ecff502a21bdf360aa
  path: 2015/Респа_разбор/10/ro2015-10-11/problems/compatible
  half: dev
  wrong:
    - compatible_yu_slow.cpp
    - slow.cpp
    - sub2.cpp
  format: |
    n: 1..10^5
    a[n]: 1..4*10^6

- repository: ksercs/school_olympiads
  commit: e9cdb8e33e38aff98a9fd3ecff502a21bdf360aa
  path: 2015/Респа_разбор/10/ro2015-10-11/problems/lcmer
  half: dev
  wrong:
    - sol_slow_1.cpp
    - sol_slow_2.cpp
    - sol_slow_3.cpp
    - veryslow.cpp
  format: |
    n: 1..100, l: 1..10^9, r: l..10^9, a: 1..10^9

- repository: ngthanhvinh/competitive-programming
  commit: cad90ac623e362d54df9a7d71c317de555d35080
  path: izho/2017/Day2/problems/bombs
  half: held-out
  wrong:
    - bombs_aa_log.cpp
    - bombs_aa_log2.cpp
    - bombs_aa_nz.cpp
    - bombs_aa_wa.cpp
    - bombs_elibay_wa.cpp
  format: |
    n: 1..2500, m: 1..2500
    repeat n:
      row: [01]{m}

- repository: ngthanhvinh/competitive-programming
  commit: cad90ac623e362d54df9a7d71c317de555d35080
  path: izho/2017/Day2/problems/gerland
  half: held-out
  wrong:
    - gerland_TL_nz.cpp
    - gerland_slow_nz.cpp
    - gerland_sub2_nz.cpp
    - gerland_wa_nz.cpp
  format: |
    n: 2..10^5, m: 1..10^5
    h[n]: 1..10^6
    repeat m:
      one of:
        "1", pos: 1..n, val: 1..10^6
        "2", height: 1..10^6

- repository: ngthanhvinh/competitive-programming
  commit: cad90ac623e362d54df9a7d71c317de555d35080
  path: izho/2017/Day2/problems/perfect-leafs
  half: held-out
  wrong:
    - sol_n2_an.cpp
    - sol_n2_mt.cpp
    - sol_n3_mt.cpp
    - sol_nlogn_an.cpp
  format: |
    n: 2..5*10^5
    tree n

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-c-time-trouble
  half: held-out
  wrong:
    - Time_Trouble_TLE.cpp
    - Time_Trouble_WA_0.cpp
    - Time_Trouble_WA_1.cpp
    - Time_Trouble_WA_2.cpp
    - Time_Trouble_WA_3.cpp
  format: |
    t: 1..10^4
    repeat t:
      a: 0..99, b: 0..99

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-d-mosaic-garden
  half: held-out
  wrong:
    - Mosaic_Garden_WA.cpp
  format: |
    s: [a-zA-Z0-9_,]{1..100}

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-e-fortress-fall
  half: held-out
  wrong:
    - Fortress_Fall_TLE_memset_bruteforce.cpp
    - Fortress_Fall_WA_interval_intersect.cpp
    - Fortress_Fall_WA_overflow.cpp
    - Fortress_Fall_brute_force_3powern.cpp
  format: |
    t: 1..10^5
    repeat t:
      n: 2..10^5, x: -10^6..10^6, y: -10^6..10^6
      a[n]: -10^6..10^6
    sum n <= 3*10^5

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-f-tower-xvi
  half: held-out
  wrong:
    - Tower_XVI_TLE_Brute_Linear.cpp
    - Tower_XVI_TLE_Brute_String.cpp
  format: |
    t: 1..1000
    repeat t:
      n: 1..10^9, m: 1..10^9

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-g-midnight-monsoon
  half: held-out
  wrong:
    - Midnight_Monsoon_TLE_another_brute.cpp
    - Midnight_Monsoon_TLE_delta_log.cpp
    - Midnight_Monsoon_TLE_next_permutation.cpp
    - Midnight_Monsoon_WA_OddNumber_1.cpp
    - Midnight_Monsoon_WA_OddNumber_2.cpp
  format: |
    t: 1..10^5
    repeat t:
      n: 2..10^5, m: 1..10^5
      a[n]: -10^8..10^8
      repeat m:
        x: 1..n, y: -10^8..10^8
    sum abs(y) <= 10^8
    sum n <= 3*10^5
    sum m <= 3*10^5

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-i-chromatic-complex
  half: held-out
  wrong:
    - Chromatic_Complex_TLE_Dij.cpp
    - Chromatic_Complex_TLE_c2.cpp
    - Chromatic_Complex_WA_cost_wrong.cpp
    - Chromatic_Complex_WA_cost_wrong2.cpp
    - Chromatic_Complex_WA_dp_state.cpp
  format: |
    t: 1..100
    repeat t:
      n: 1..2000, m: 1..2000, c: 1..15 where c < n*m, k: 1..c
      sx: 1..n, sy: 1..m
      repeat n:
        row: [012]{m}
      repeat c distinct:
        x: 1..n, y: 1..m where x != sx or y != sy
    sum n*m <= 4*10^6

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-j-attack-from-clone
  half: held-out
  wrong:
    - Attack_From_Clone_TLE.cpp
    - Attack_From_Clone_WA_0.cpp
    - Attack_From_Clone_WA_1.cpp
    - Attack_From_Clone_WA_2.cpp
  format: |
    t: 1..100
    repeat t:
      n: 1..100, a: 1..100, d: 0..100, m: 1..100, k: 0..100

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-k-clockwork
  half: held-out
  wrong:
    - Clockwork_Correct.cpp
    - Clockwork_Fish.cpp
    - Clockwork_TLE_Brute_Force.cpp
    - Clockwork_WA_notIntersect.cpp
  format: |
    t: 1..10^5
    repeat t:
      n: 1..10^5
      a[n]: 1..n
    sum n <= 3*10^5

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-m-floating-point
  half: held-out
  wrong:
    - FLOATING_POINT_TLE.cpp
    - FLOATING_POINT_deepseek.cpp
  format: |
    t: 1..1000
    repeat t:
      n: 2..10^6
    sum n <= 10^6

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-n-in-filtration
  half: held-out
  wrong:
    - In_Filtration_TLE_brute.cpp
    - In_Filtration_WA_clash.cpp
  format: |
    t: 1..10^5
    repeat t:
      n: 1..10^5
      kx: 1..10^9, ky: 1..10^9
      repeat n distinct:
        x: 1..10^9 where x != kx, y: 1..10^9 where y != ky
    sum n <= 3*10^5

- repository: KethGeorge/ecustpc_2025_datas
  commit: 723580dd3626634f0f29c0b044d9b43410c5631e
  path: problems/ecustpc-2025-o-nelumbo
  half: held-out
  wrong:
    - Nelumbo_TLE_dfs.cpp
    - Nelumbo_WA_addEdge.cpp
    - Nelumbo_WA_onlyCnt.cpp
  format: |
    t: 1..10^5
    repeat t:
      n: 2..10^5
      tree n
      a[n]: 1..n
    sum n <= 3*10^5

- repository: mahmoudbadawy5/codeforces_scoreboard
  commit: 9fc761c50b47f5b783e3860ee229dcd03a6761d5
  path: contest-17325/problems/andorxor
  half: held-out
  wrong:
    - 87371738_Ahmadsm2005_submission.cpp
    - sol_sub1.cpp
    - sol_sub2.cpp
  format: |
    t: 1..5
    repeat t:
      n: 1..10^5, a: 0..2^20-1, o: 0..2^20-1, x: 0..2^20-1
      arr[n]: 0..2^20-1

- repository: mahmoudbadawy5/codeforces_scoreboard
  commit: 9fc761c50b47f5b783e3860ee229dcd03a6761d5
  path: contest-17325/problems/exams
  half: held-out
  wrong:
    - wa_sol.cpp
  format: |
    t: 1..1000
    repeat t:
      n: 1..10^5
      a[n]: 0..100
      b[n]: 0..100
      c[n]: 1..10^9
    sum n <= 5*10^5

- repository: mahmoudbadawy5/codeforces_scoreboard
  commit: 9fc761c50b47f5b783e3860ee229dcd03a6761d5
  path: contest-17325/problems/naruto-and-ichiraku-san
  half: held-out
  wrong:
    - sol_sub1_WA.cpp
  format: |
    t: 1..20
    repeat t:
      n: 3..10^5
      ans[n]: -10^6..10^6

- repository: Juantamayo26/Train
  commit: cdf46c99db13a0ddfe55323e3a895e105dd87452
  path: ICPC/ukiepc2020problems/divvyingup
  half: held-out
  time_limit: 2
  wrong:
    - wrong_answer/rgl-checklength.cc
    - wrong_answer/rgl-findodd.cc
    - wrong_answer/rgl-int16.cc
    - wrong_answer/rgl-misslast.cc
    - wrong_answer/rgl-single.cc
  format: |
    n: 1..10^4
    w[n]: 1..10^5

- repository: Juantamayo26/Train
  commit: cdf46c99db13a0ddfe55323e3a895e105dd87452
  path: ICPC/ukiepc2020problems/lostmap
  half: held-out
  time_limit: 20
  wrong:
    - time_limit_exceeded/rgl-n2-hash.cc
    - time_limit_exceeded/rgl-n2.cc
    - time_limit_exceeded/rgl-slow-nft.cc
    - time_limit_exceeded/tle.c
    - time_limit_exceeded/tle2.cpp
  format: |
    n: 2..4*10^5, m: 1..n-1
    repeat n+m:
      one of:
        "?"
        direction: n|s|e|w, steps: 1..7

- repository: Juantamayo26/Train
  commit: cdf46c99db13a0ddfe55323e3a895e105dd87452
  path: ICPC/ukiepc2020problems/moderatepace
  half: held-out
  time_limit: 2
  wrong:
    - wrong_answer/rgl-least.py
    - wrong_answer/rgl-most.py
  format: |
    n: 1..1000
    k[n]: 0..10^6
    a[n]: 0..10^6
    b[n]: 0..10^6
