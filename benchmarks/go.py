"""A second Go program against a plain `go build` with a warm cache. Wants Go 1.20 or newer."""

import itertools

from benchmarks.bench import Bench, Words, show

CODE = """package main
import ("bufio"; "fmt"; "os"; "sort")
func main() {{
    a := []int{{0, 0}}
    fmt.Fscan(bufio.NewReader(os.Stdin), &a[0], &a[1])
    sort.Ints(a)
    fmt.Println(a[0] + a[1]%{})
}}
"""


def main(bench: Bench) -> None:
    edits = itertools.count(1000)

    def edit() -> None:
        bench.write("sum.go", CODE.format(next(edits)))

    print(bench.run(["go", "version"]).stdout, end="")
    bench.sums("tests", 1)
    commands: list[Words] = [[bench.judge, "submit", "tests", "sum.go"], ["go", "build", "sum.go"]]
    rows = []
    for name, rounds in (("the first", 1), ("a later one", 7)):
        ours, plain = (each.seconds for each in bench.side_by_side(commands, rounds, edit))
        rows.append([name, f"{ours:.2f} s", f"{plain:.2f} s", f"{ours / plain:.1f}"])
    show(["program", "judge submit", "go build", "ratio"], rows)
