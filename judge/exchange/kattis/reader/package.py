"""Recognises an ICPC/Kattis package, and imports its parts in order."""

import re
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.build_check import build_failures
from judge.exchange.draft import Draft
from judge.exchange.fastest import fastest_solution
from judge.exchange.kattis.reader import description, validators
from judge.exchange.kattis.reader.contents import PackageContents
from judge.exchange.kattis.reader.data import GROUP_FILES
from judge.exchange.kattis.reader.domjudge_settings import INI_FILE, apply_ini
from judge.exchange.kattis.reader.includes import add_included_files
from judge.exchange.kattis.reader.keys import number
from judge.exchange.kattis.reader.losses import losses_of
from judge.exchange.kattis.reader.parts import ScoredPart
from judge.exchange.kattis.reader.promises import PromiseReader
from judge.exchange.kattis.reader.scores import scored_parts
from judge.exchange.kattis.reader.submissions import (
    SUBMISSIONS_FILE,
    ImportedSubmission,
    add_submissions,
)
from judge.exchange.kattis.reader.tests import CaseImporter
from judge.exchange.kattis.reader.time_limit import inferred_limit, stated_limit
from judge.model.errors import UsageError

_TYPICAL_FOLDERS = ("data", "generators", "submissions", "statement", "problem_statement")
_DEFAULT_MEMORY_MIB = 2048
_DEFAULT_OUTPUT_MIB = 8
_DEFAULT_PASSES = 2


def is_kattis_package(folder: Path) -> bool:
    """Says whether a folder is a package. A spec alone is not enough: ours has the same name."""
    if (folder / "data/secret").is_dir():
        return True
    has_typical_folder = any((folder / name).is_dir() for name in _TYPICAL_FOLDERS)
    return has_typical_folder and (folder / "problem.yaml").is_file()


def import_kattis(folder: Path, draft: Draft, engine: Engine) -> None:
    """Fills the draft. Scores and the time limit come late, since they may take a trial run."""
    package = PackageContents(folder)
    draft.constants = package.constants
    description.add_credits(package.spec, draft)
    _add_limits(package, draft)
    description.add_statements(folder, draft)
    _add_output_validator(package, draft)
    apply_ini(folder, draft)
    add_included_files(folder, draft)
    submissions = add_submissions(folder, draft, engine)

    accepted = [submission.name for submission in submissions if submission.folder == "accepted"]
    parts = scored_parts(package, draft, accepted, engine)
    tests = _add_tests(package, parts, draft)

    promises = _promise_reader(package, parts, tests)
    solutions_to_time = []
    for submission in submissions:
        must_be_in_time = promises.add(draft, submission)
        if must_be_in_time:
            solutions_to_time.append(submission.name)
    time_limit = stated_limit(package, draft)
    if not time_limit:
        time_limit = inferred_limit(package, draft, solutions_to_time, engine)
    draft.spec["time_limit"] = time_limit
    _choose_reference(submissions, draft, engine)

    draft.notes.extend(losses_of(package))
    draft.used.update(_files_of_keys(package))


def _choose_reference(submissions: list[ImportedSubmission], draft: Draft, engine: Engine) -> None:
    """Makes the fastest accepted submission the reference, unless one is the model solution."""
    accepted = [submission for submission in submissions if submission.folder == "accepted"]
    if len(accepted) < 2 or any(submission.is_model for submission in accepted):
        return
    problem = draft.save()
    if build_failures(engine, problem):  # the importer notes them
        return
    try:
        fastest = fastest_solution(engine, problem, [submission.name for submission in accepted])
    except UsageError as error:  # a checker that crashes here is no reason to refuse the package
        draft.remark(error.problem)
        return
    if fastest and fastest != draft.spec.get("reference"):
        draft.spec["reference"] = fastest
        draft.remark(f"the reference is {fastest}, as the fastest accepted submission")


def _add_limits(package: PackageContents, draft: Draft) -> None:
    """Adds every limit except that of time."""
    limits = package.limits
    draft.spec["memory_limit"] = f"{number(limits, 'memory', _DEFAULT_MEMORY_MIB):g}MiB"
    draft.spec["output_limit"] = f"{number(limits, 'output', _DEFAULT_OUTPUT_MIB):g}MiB"
    if package.is_multi_pass:
        draft.spec["passes"] = int(number(limits, "validation_passes", _DEFAULT_PASSES))


def _add_output_validator(package: PackageContents, draft: Draft) -> None:
    time_s = package.validation_time_s
    if package.output_validator:
        role = "interactor" if package.is_interactive else "checker"
        path = package.output_validator
        draft.spec[role] = validators.add_validator(draft, path, time_s, prefix="output")
    if any("space_change_sensitive" in package.output_arguments(case) for case in package.cases):
        draft.spec["raw"] = True


def _add_tests(package: PackageContents, parts: list[ScoredPart], draft: Draft) -> CaseImporter:
    """Adds the tests, and everything that refers to them."""
    tests = CaseImporter(package, parts, draft)
    tests.store()
    description.add_attachments(package.folder, draft)
    description.add_dialogues(package.folder, draft)
    description.add_checks(package.folder, draft)
    tests.add_checking()
    tests.add_subtasks()
    validators.add_input_validators(
        package.folder, draft, package.cases, tests.globs, package.validation_time_s
    )
    return tests


def _promise_reader(
    package: PackageContents, parts: list[ScoredPart], tests: CaseImporter
) -> PromiseReader:
    def tests_fitting(pattern: re.Pattern[str]) -> list[str]:
        return tests.globs([case for case in package.cases if pattern.fullmatch(case.name)])

    has_legacy_grader = bool(parts) and package.uses_legacy_scoring
    return PromiseReader(
        stops_at_first_failure=package.is_legacy or has_legacy_grader,
        max_score=sum(part.points for part in parts) if parts else None,
        has_partial_scores=package.has_partial_scores,
        tests_fitting=tests_fitting,
    )


def _files_of_keys(package: PackageContents) -> list[Path]:
    """Returns the settings files that were read if they exist, and so are not left out."""
    folder = package.folder
    paths = [package.spec_path, folder / INI_FILE, folder / SUBMISSIONS_FILE]
    for group in package.data.all_groups():
        paths += [folder / "data" / group.name / name for name in GROUP_FILES]
    if not package.is_legacy:
        paths += [case.input.with_suffix(".yaml") for case in package.cases]
    return paths
