"""Parses a Kattis package, and says what kind of problem it holds."""

from pathlib import Path

from judge.exchange.archive import visible_entries
from judge.exchange.kattis.reader import legacy_scores, validators
from judge.exchange.kattis.reader.data import (
    LEGACY_SCORE_KEYS,
    MODERN_SCORE_KEYS,
    DataCase,
    DataGroup,
    DataReader,
)
from judge.exchange.kattis.reader.generators import require_generated
from judge.exchange.kattis.reader.keys import (
    Keys,
    number,
    read_keys,
    section,
    text,
    with_underscores,
    words,
)
from judge.exchange.notes import UnrepresentableError
from judge.model.errors import UsageError, suggest

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_LEGACY_VALIDATIONS = ("default", "custom", "score")
_KINDS = (*_TYPES, *_LEGACY_VALIDATIONS)
_KINDS_WITH_VALIDATOR = {"custom", "interactive", "multi-pass"}
_SIGNS_OF_LEGACY_SCORING = {"accept_score", "range", "grader_flags"}
"""Those of `LEGACY_SCORE_KEYS` that say what accepted cases earn. The others do not."""
_DEFAULT_VALIDATION_TIME_S = 60


class PackageContents:
    """A package that has been parsed. Making one refuses what cannot be imported at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.spec_path = folder / "problem.yaml"
        self.spec = with_underscores(read_keys(self.spec_path))
        version = self.spec.get("problem_format_version")
        self.version = version.choice(_VERSIONS) if version else "legacy"
        self.kinds = self._read_kinds()
        """The words under `type` and under the legacy key `validation`."""
        self.limits = section(self.spec, "limits")
        self.constants = _read_constants(self.spec)
        self.data = self._read_data()
        self.cases = self.data.all_cases()
        require_generated(folder, sum(case.name.startswith("secret") for case in self.cases))
        self._refuse_the_unrepresentable()
        self.output_validator = self._find_output_validator()

    @property
    def is_legacy(self) -> bool:
        return self.version.startswith("legacy")

    @property
    def is_scored(self) -> bool:
        return "scoring" in self.kinds

    @property
    def is_interactive(self) -> bool:
        return "interactive" in self.kinds

    @property
    def is_multi_pass(self) -> bool:
        return "multi-pass" in self.kinds

    @property
    def validator_must_score(self) -> bool:
        """Says whether the package has `validation: score`, so its validator must give scores."""
        return "score" in self.kinds

    @property
    def has_partial_scores(self) -> bool:
        """Says whether the output validator may give a case part of its points."""
        has_modern_validator = self.output_validator is not None and not self.is_legacy
        return self.is_scored and (self.validator_must_score or has_modern_validator)

    @property
    def uses_legacy_scoring(self) -> bool:
        """Says whether its groups are scored by the legacy keys.

        Draft packages were graded by those for years, so the keys decide before the version.
        """
        keys = self.data.keys_in_use()
        if keys.intersection(MODERN_SCORE_KEYS):
            return False
        return self.is_legacy or bool(keys & _SIGNS_OF_LEGACY_SCORING)

    @property
    def validation_time_s(self) -> float:
        return number(self.limits, "validation_time", _DEFAULT_VALIDATION_TIME_S)

    def output_arguments(self, case: DataCase) -> tuple[str, ...]:
        """Returns the output validator's arguments for a case: the package's, then its own."""
        own = validators.arguments_for(self.output_validator, case.validator_arguments("output"))
        return (*words(self.spec.get("validator_flags")), *own)

    def _read_kinds(self) -> set[str]:
        kinds = words(self.spec.get("type")) + words(self.spec.get("validation"))
        for kind in kinds:
            if kind not in _KINDS:
                raise UsageError(f"unknown type '{kind}'", suggest(kind, _KINDS), self.spec_path)
        return set(kinds)

    def _read_data(self) -> DataGroup:
        # The oldest packages set the scores of all groups in problem.yaml.
        grading = section(self.spec, "grading")
        forced_keys = {key: node for key, node in grading.items() if key in LEGACY_SCORE_KEYS}
        reader = DataReader(forced_keys, self.constants, is_legacy=self.is_legacy)
        return reader.read(self.folder / "data")

    def _refuse_the_unrepresentable(self) -> None:
        if "submit-answer" in self.kinds:
            raise UnrepresentableError("a submit-answer problem", self.spec_path)
        for key in ("grading", "scoring"):
            if text(section(self.spec, key), "objective") == "min":
                raise UnrepresentableError("a score that is better when lower", self.spec_path)
        for name in ("static_validator", "static_validators"):
            if visible_entries(self.folder / name):
                raise UnrepresentableError("a static validator", self.folder / name)
        legacy_scores.check_grading(self.data, is_scored=self.is_scored)

    def _find_output_validator(self) -> Path | None:
        is_default_stated = self.is_legacy and text(self.spec, "validation") == "default"
        if is_default_stated and not self.kinds & _KINDS_WITH_VALIDATOR:
            return None  # older BAPCtools keeps a check of the answer files in that folder
        path = validators.find_output_validator(self.folder, self.cases, is_legacy=self.is_legacy)
        is_needed = bool(self.kinds & _KINDS_WITH_VALIDATOR)
        if is_needed and not path:
            raise UsageError("its output validator is missing", "Add it.", self.spec_path)
        if path and self.is_legacy and not is_needed:
            fix = "Add 'validation: custom' or 'problem_format_version', or remove it."
            raise UsageError("has an output validator that it does not use", fix, self.spec_path)
        return path


def _read_constants(spec: Keys) -> dict[str, str]:
    """Returns each constant by its name, and each form of it by a name such as `max_n.tex`."""
    if "constants" not in spec:
        return {}
    constants = {}
    for name, node in spec["constants"].mapping().items():
        forms = node.mapping() if isinstance(node.value, dict) else {"value": node}
        for form, value in forms.items():
            constants[f"{name}.{form}"] = value.text()
        constants[name] = constants.get(f"{name}.value", "")
    return constants
