"""How well `similar` finds the copies in IR-Plag, beside copydetect, and its time on a large class.

IR_PLAG must name the unpacked data set, from oscarkarnalim/sourcecodeplagiarismdataset.
"""

import json
import os
import random
import re
from pathlib import Path

from benchmarks.bench import Bench, environment, show

TASKS = {"1 to 4, tuned on": range(1, 5), "5 to 7, held out": range(5, 8)}
CLASS_SIZE = 1000

COPYDETECT = """
import json, sys
from copydetect import CodeFingerprint, compare_files
original, *others = [CodeFingerprint(path, 25, 1, encoding="latin-1") for path in sys.argv[1:]]
print(json.dumps([sum(compare_files(original, other)[1]) / 2 for other in others]))
"""

Labelled = list[tuple[float, bool]]


def roc_auc(scores: Labelled) -> float:
    """Returns the chance that a copy scores higher than an independent program."""
    copies = [score for score, is_copy in scores if is_copy]
    others = [score for score, is_copy in scores if not is_copy]
    wins = sum((copy > other) + (copy == other) / 2 for copy in copies for other in others)
    return wins / (len(copies) * len(others))


def files_of(task: int) -> list[Path]:
    """Returns a task's files, the original first."""
    paths = Path(os.environ["IR_PLAG"], f"case-{task:02}").rglob("*.java")
    return sorted(paths, key=lambda path: ("original" not in path.parts, path))


def our_scores(bench: Bench, task: int, files: list[Path]) -> list[float]:
    for number, path in enumerate(files):
        bench.write(f"task{task}/s{number}/{path.name}", path.read_text("latin-1"))
    output = bench.run([bench.judge, "similar", f"task{task}", "--json"]).stdout
    scores = {
        frozenset((each["a"], each["b"])): each["score"] for each in json.loads(output)["pairs"]
    }
    return [scores[frozenset(("s0", f"s{number}"))] for number in range(1, len(files))]


def large_class(bench: Bench) -> None:
    """Each program joins three of the set's, with some of its numbers changed."""
    chance = random.Random(1)
    sources = [path.read_text("latin-1") for task in range(1, 8) for path in files_of(task)]
    for number in range(CLASS_SIZE):
        joined = "".join(chance.sample(sources, 3))
        changed = re.sub(r"\b\d\b", lambda _: str(chance.randrange(20)), joined)
        bench.write(f"class/s{number}/Main.java", changed)
    run = bench.run([bench.judge, "similar", "class", "--html", "pairs.html"])
    show(["programs", "time", "MiB"], [[CLASS_SIZE, f"{run.seconds:.1f} s", f"{run.peak_mib:.0f}"]])


def main(bench: Bench) -> None:
    peer = environment("copydetect", "copydetect==0.5.0") / "python"
    rows = []
    for name, tasks in TASKS.items():
        ours: Labelled = []
        theirs: Labelled = []
        for task in tasks:
            files = files_of(task)
            labels = ["plagiarized" in path.parts for path in files[1:]]
            ours += zip(our_scores(bench, task, files), labels, strict=True)
            peer_scores = json.loads(bench.run([peer, "-c", COPYDETECT, *files]).stdout)
            theirs += zip(peer_scores, labels, strict=True)
        rows.append([name, len(ours), f"{roc_auc(ours):.3f}", f"{roc_auc(theirs):.3f}"])
    show(["tasks", "pairs", "judge", "copydetect"], rows)
    large_class(bench)
