"""One program on one test."""

import contextlib
import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from judge.checking import locate
from judge.checking.canonical import Source, chunks_of
from judge.checking.compare import compare
from judge.checking.protocols import Call, Ruling, adapter_for
from judge.engine import hints
from judge.engine import limits as limit_rules
from judge.engine.builds import Builds, shortened
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Helper, Limits, Problem, TestCase
from judge.model.results import Evidence, TestResult
from judge.model.units import MIB, format_bytes
from judge.model.verdict import Verdict
from judge.sandbox.command import Command, Outcome
from judge.sandbox.diagnosis import disk_is_full
from judge.sandbox.sandbox import Sandbox
from judge.workspace.text import open_test_file

if TYPE_CHECKING:
    from judge.sandbox.pair import Dialogue


class Execution(NamedTuple):
    """A run, before its output is checked."""

    outcome: Outcome
    output: BinaryIO
    ruling: Ruling | None
    """Set if the verdict is known already."""
    close_to_limit: bool = False
    dialogue: "Dialogue | None" = None

    def close(self) -> None:
        self.outcome.close()
        if self.dialogue:
            self.dialogue.host.close()


def _file_source(problem: Problem, source: Path | bytes | None) -> Source:
    def chunks() -> Iterator[bytes]:
        with open_test_file(source, problem) as file:
            yield from chunks_of(file)

    return chunks


def _stream_source(stream: BinaryIO) -> Source:
    def chunks() -> Iterator[bytes]:
        stream.seek(0)
        yield from chunks_of(stream)

    return chunks


def _output_of(problem: Problem, outcome: Outcome) -> BinaryIO | None:
    return outcome.files.get(problem.output_file) if problem.output_file else outcome.stdout


class Runner:
    def __init__(self, sandbox: Sandbox, builds: Builds, warm: bool) -> None:
        self._sandbox = sandbox
        self._builds = builds
        self._warm = warm

    def limits(self, problem: Problem, program: Program) -> Limits:
        limits = problem.limits_for(program.language.id)
        return limit_rules.for_sanitizers(limits) if program.sanitized else limits

    def judge(
        self, problem: Problem, program: Program, test: TestCase, record: bool = False
    ) -> TestResult:
        """With `record`, the evidence has the dialogue of an interactive problem."""
        problem = problem.for_test(test.name)
        try:
            with contextlib.closing(self.execute(problem, program, test, record=record)) as run:
                return self.conclude(problem, program, test, run)
        except (JudgeError, OSError) as error:
            return TestResult(test.name, Verdict.JE, message=str(error))

    def execute(
        self,
        problem: Problem,
        program: Program,
        test: TestCase,
        settle: bool = True,
        record: bool = False,
    ) -> Execution:
        """With `settle`, a run near a limit is repeated alone and in a new interpreter."""
        limits = self.limits(problem, program)

        def attempt(careful: bool) -> Execution:
            if problem.interactor:
                return self._converse(problem, problem.interactor, program, test, careful, record)
            return self._run(problem, program, test, careful)

        run = attempt(careful=False)
        if not (settle and limit_rules.needs_second_look(run.outcome, limits)):
            return run
        again = attempt(careful=True)
        # Disturbance only adds time, so of two like runs the quicker is the truer.
        if not run.outcome.warm and run.outcome.cpu_s < again.outcome.cpu_s:
            run, again = again, run
        run.close()
        close = limit_rules.is_close_to_time_limit(again.outcome, limits)
        return again._replace(close_to_limit=close)

    def guess_outputs(
        self, problem: Problem, program: Program | None, inputs: Sequence[bytes], checked_every: int
    ) -> list[bytes]:
        """What it would probably print for each input; empty where there is no guess."""
        if program is None or problem.interactor:
            return [b""] * len(inputs)
        commands = [
            self._command(problem, program, io.BytesIO(each), self._warm) for each in inputs
        ]
        guesses = self._sandbox.guess(commands, checked_every)
        outputs = (each and _output_of(problem, each) for each in guesses)
        return [output.read() if output else b"" for output in outputs]

    def _command(self, problem: Problem, program: Program, data: BinaryIO, warm: bool) -> Command:
        command = program.command(limit_rules.caps_for(self.limits(problem, program)), warm=warm)
        if problem.output_file:
            command = command._replace(collect=(problem.output_file,))
        if problem.input_file:
            return command._replace(files={**command.files, problem.input_file: data})
        return command._replace(stdin=data)

    def _run(self, problem: Problem, program: Program, test: TestCase, careful: bool) -> Execution:
        limits = self.limits(problem, program)
        with open_test_file(test.input, problem) as data:
            command = self._command(problem, program, data, self._warm and not careful)
            outcome = self._sandbox.run(command, alone=careful)
        ruling = self._failure(outcome, limits, program)
        output = _output_of(problem, outcome)
        if output is None:
            missing = Ruling(Verdict.WA, f"did not write the file {problem.output_file}")
            return Execution(outcome, io.BytesIO(), ruling or missing)
        if problem.output_file and os.fstat(output.fileno()).st_size > limits.output_bytes:
            ruling = Ruling(Verdict.OLE, f"wrote more than {format_bytes(limits.output_bytes)}")
        return Execution(outcome, output, ruling)

    def _failure(self, outcome: Outcome, limits: Limits, program: Program) -> Ruling | None:
        if outcome.exit_code and disk_is_full(outcome, self._sandbox.cache):
            raise JudgeError("the disk is full")
        return limit_rules.failure(outcome, limits, program, self._sandbox.protections)

    def _converse(
        self,
        problem: Problem,
        helper: Helper,
        program: Program,
        test: TestCase,
        careful: bool,
        record: bool,
    ) -> Execution:
        from judge.sandbox.pair import Rules

        interactor = self._builds.helper(problem, helper)
        limits = self.limits(problem, program)
        caps = limit_rules.caps_for(limits)
        rulings: list[Ruling] = []

        def is_content(outcome: Outcome) -> bool:
            if outcome.stopped != "request":
                try:
                    rulings.append(self._builds.ruling(interactor, helper, outcome))
                except JudgeError as error:
                    rulings.append(Ruling(Verdict.JE, str(error)))
            return bool(rulings) and rulings[0].verdict in (Verdict.AC, Verdict.PA)

        @contextlib.contextmanager
        def commands() -> Iterator[tuple[Command, Command]]:
            with (
                open_test_file(test.input, problem) as data,
                open_test_file(test.answer, problem) as answer,
            ):
                call = adapter_for(helper).call(data, answer, None)
                yield (
                    program.command(caps, warm=self._warm and not careful),
                    self._builds.command(interactor, helper, call, wait_s=caps.idle_s),
                )

        with commands() as pair:
            dialogue = self._sandbox.converse(*pair, Rules(is_content, record), alone=careful)
        guest, host = dialogue.guest, dialogue.host
        flooded = host.stopped == "cpu" and guest.cpu_s > limits.time_s
        swamped = host.stopped in ("memory", "scratch") or (host.stopped and dialogue.backed_up)
        if swamped and not flooded:
            # Held up at a full pipe, a flood looks like a long answer to a slow interactor.
            with commands() as pair:
                free = self._sandbox.unhindered(*pair)
            if free and (free.stopped == "output" or free.cpu_s > limits.time_s):
                guest, flooded = free, True
        ruling: Ruling | None = rulings[0] if rulings else None
        if ruling is None or flooded or ruling.verdict in (Verdict.AC, Verdict.PA):
            if failure := self._failure(guest, limits, program):
                unflushed = guest.stopped == "idle" and not dialogue.backed_up
                hint = "; did you flush the output?" if unflushed else ""
                ruling = failure._replace(message=failure.message + hint)
            elif problem.checker and ruling and ruling.verdict is Verdict.AC:
                ruling = None
        output = host.files.get("output") or io.BytesIO()
        return Execution(guest, output, ruling, dialogue=dialogue)

    def check(self, problem: Problem, test: TestCase, output: BinaryIO) -> tuple[Ruling, Evidence]:
        """Judges an output, by the checker if there is one. Raises JudgeError."""
        if not problem.checker:
            answer = _file_source(problem, test.answer)
            difference = compare(answer, _stream_source(output), problem.comparison)
            if difference is None:
                return Ruling(Verdict.AC, share=1.0), Evidence()
            evidence = Evidence(expected=difference.expected, output=difference.output)
            return Ruling(Verdict.WA, difference.message), evidence
        with contextlib.ExitStack() as stack:

            def call(checker: Helper) -> Call:
                output.seek(0)
                data = stack.enter_context(open_test_file(test.input, problem))
                expected = stack.enter_context(open_test_file(test.answer, problem))
                return adapter_for(checker).call(data, expected, output)

            return self._builds.check(problem, problem.checker, call), Evidence()

    def conclude(
        self, problem: Problem, program: Program, test: TestCase, run: Execution
    ) -> TestResult:
        ruling, evidence = (
            (run.ruling, Evidence()) if run.ruling else self.check(problem, test, run.output)
        )
        if ruling.verdict is Verdict.WA and not run.dialogue:
            ruling = hints.thread_failure(program, run.outcome) or ruling
        if run.dialogue and problem.interactor and run.ruling:
            self._builds.warn_of_doubt(problem.interactor, run.ruling)
        if run.outcome.stderr:
            said = shortened(program.in_users_terms(run.outcome.stderr))
            evidence = evidence._replace(stderr=said)
        if ruling.verdict is not Verdict.AC:
            if hint := hints.about_test(problem, test, ruling.verdict, run.output):
                ruling = ruling._replace(message=f"{ruling.message}\n{hint}")
            evidence = evidence._replace(input=locate.opening(_file_source(problem, test.input)()))
            if run.dialogue:
                evidence = evidence._replace(dialogue=_transcript(run.dialogue))
            elif evidence.output is None:
                evidence = evidence._replace(
                    expected=locate.opening(_file_source(problem, test.answer)(), 6),
                    output=locate.opening(_stream_source(run.output)(), 6),
                )
        if program.sanitized and ruling.verdict is Verdict.RE:
            from judge.engine.sanitizer import describe_crash

            evidence = evidence._replace(crash=describe_crash(program, run.outcome.stderr))
            ruling = ruling._replace(message=evidence.crash or ruling.message)
        return TestResult(
            test.name,
            ruling.verdict,
            run.outcome.cpu_s,
            run.outcome.wall_s,
            run.outcome.memory_bytes / MIB,
            ruling.message,
            ruling.share,
            run.close_to_limit,
            evidence if any(evidence) else None,
        )


def _transcript(dialogue: "Dialogue") -> tuple[str, ...]:
    """`>` is what the solution said, and `<` what it was told."""
    lines = [
        f"{'>' if turn.from_guest else '<'} {turn.text.decode(errors='backslashreplace')}"
        for turn in dialogue.turns
    ]
    if dialogue.left_out:
        lines.insert(len(lines) // 2, f"... {dialogue.left_out:,} lines left out ...")
    return tuple(lines)
