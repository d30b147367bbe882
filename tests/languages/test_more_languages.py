"""Languages that are only entries of data: each gets the verdicts that a contestant expects."""

import pytest

from tests.support import need

pytestmark = pytest.mark.slow

# Each reads n. For 1 it recurses 200,000 deep, for 2 it fails, and for 3 it holds 400 MB.
PROGRAMS = {
    "mcs": (
        "a.cs",
        """using System; class P {
        static int F(int d) { return d == 0 ? 0 : 1 + F(d - 1); }
        static void Main() { int n = int.Parse(Console.ReadLine());
            if (n == 2) throw new Exception("no");
            var a = new byte[n == 3 ? 400000000 : 1]; for (int i = 0; i < a.Length; i += 999) a[i] = 1;
            Console.WriteLine(new System.Numerics.BigInteger(F(200000)) + " 한"); } }""",
    ),
    "ruby": (
        "a.rb",
        """def f(d) = d == 0 ? 0 : 1 + f(d - 1)
        n = gets.to_i; raise "no" if n == 2; a = "x" * (n == 3 ? 400_000_000 : 1); puts "#{f(200000)} 한" """,
    ),
    "ghc": (
        "a.hs",
        """import qualified Data.ByteString as B
f :: Int -> Int
f d = if d == 0 then 0 else 1 + f (d - 1)
main = readLn >>= \\n -> if n == 2 then error "no" else
  putStrLn (show (f 200000 + B.count 0 (B.replicate (if n == 3 then 400000000 else 1) 1)) ++ " 한")""",
    ),
    "fpc": (
        "a.pas",
        """var n: longint; a: array of byte;
        function f(d: longint): longint; begin if d = 0 then f := 0 else f := 1 + f(d - 1) end;
        begin readln(n); if n = 2 then halt(7);
        if n = 3 then begin setlength(a, 400000000); fillchar(a[0], 400000000, 1) end;
        writeln(f(200000), ' 한') end.""",
    ),
    "php": (
        "a.php",
        """<?php function f($d) { return $d == 0 ? 0 : 1 + f($d - 1); }
        $n = (int) fgets(STDIN); echo $unset; if ($n == 2) throw new Exception("no");
        $a = str_repeat("x", $n == 3 ? 400000000 : 1); echo f(200000), " 한";""",
    ),
    "ocamlopt": (
        "a.ml",
        """let rec f d = if d = 0 then 0 else 1 + f (d - 1)
        let () = Scanf.scanf " %d" (fun n -> if n = 2 then failwith "no";
            let a = Bytes.make (if n = 3 then 400000000 else 1) 'x' in
            Printf.printf "%d 한" (f 199999 + Bytes.length a))""",
    ),
    "gdc": (
        "a.d",
        """import std.stdio; int f(int d) { return d == 0 ? 0 : 1 + f(d - 1); }
        void main() { int n; readf(" %d", &n); if (n == 2) throw new Exception("no");
            auto a = new ubyte[n == 3 ? 400_000_000 : 1]; a[] = 1; writeln(f(199999) + a[$ - 1], " 한"); }""",
    ),
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_verdicts(ws, program):
    need(program)
    name, source = PROGRAMS[program]
    ws.problem("time_limit: 10", {n: (n, "200000 한") for n in "123"})
    for options in ([], ["--debug", "--test", "[12]"]):
        result = ws.submit(source, *options, name=f"my {name}")
        assert [test["verdict"] for test in result["tests"]] == ["AC", "RE", "MLE"][
            : 2 if options else 3
        ], result
    broken = ws.submit(
        source + "\n) ) )" if program != "fpc" else "begin ) end.", name=f"src/{name}"
    )
    assert broken["verdict"] == "CE" and f"src/{name}" in broken["message"]


def test_doctor_finds_every_language_working(ws):
    for program in (*PROGRAMS, "pypy3", "g++", "javac", "kotlinc", "rustc", "go", "node"):
        need(program)
    assert {each["status"] for each in ws.json("doctor")["languages"]} == {"ok"}
