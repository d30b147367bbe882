"""Notices a package whose tests are yet to be made by its own tool, such as BAPCtools."""

from pathlib import Path
from typing import Any

from judge.model.errors import UsageError
from judge.workspace import yaml_files

_KEYS_OF_A_GROUP = {"data", "include", "testdata.yaml"}


def require_generated(package: Path, secret_cases: int) -> None:
    """Refuses a package that has fewer secret cases than its generators would make."""
    listing = package / "generators/generators.yaml"
    if listing.is_file():
        listed = _secret_cases_listed(listing)
        if secret_cases < listed:
            fix = "Run BAPCtools' 'bt generate' in the package, then import it again."
            counts = f"has {secret_cases} secret tests, and lists at least {listed}"
            raise UsageError(f"{counts} that must be generated", fix, listing)
        return
    scripts = sorted(package.glob("data/gen*.sh")) + sorted(package.glob("generators/*.sh"))
    if scripts and not secret_cases:
        fix = f"Run {scripts[0].name} in its folder, then import the package again."
        raise UsageError("has no secret tests until this is run", fix, scripts[0])


def _secret_cases_listed(listing: Path) -> int:
    try:
        return _count_cases(yaml_files.load(listing).plain()["data"]["secret"])
    except (UsageError, KeyError, TypeError):
        return 1  # whatever the file means, there must be a secret case


def _count_cases(entry: Any) -> int:
    """Counts the cases in an entry of generators.yaml, which is a case or a group."""
    if entry is None:
        return 0
    if not isinstance(entry, dict) or entry.keys().isdisjoint(_KEYS_OF_A_GROUP):
        return 1
    # A group's `data` maps names to entries, or is a list of such mappings.
    data = entry.get("data")
    mappings = data if isinstance(data, list) else [data]
    count = 0
    for mapping in mappings:
        if isinstance(mapping, dict):
            count += sum(_count_cases(child) for child in mapping.values())
    return count
