"""Has a Chromium print a page."""

import os
import shutil
import subprocess
from pathlib import Path

from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.text import shorten
from judge.temporary import temporary_folder

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_LONGEST_S = 120


def as_pdf(page: bytes) -> bytes:
    """Raises ToolchainMissingError if there is no browser."""
    browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if browser is None:
        fix = "Install chromium, or write .html and print that."
        raise ToolchainMissingError("a PDF needs Chromium or Chrome on the PATH", fix)
    with temporary_folder() as folder:
        source, target = Path(folder, "page.html"), Path(folder, "page.pdf")
        source.write_bytes(page)
        flags = ["--headless", "--disable-gpu", "--no-pdf-header-footer", "--no-first-run"]
        flags += ["--disable-background-networking", f"--user-data-dir={folder}/profile"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it refuses to start as root otherwise
        command = [browser, *flags, f"--print-to-pdf={target}", source.as_uri()]
        try:
            said = subprocess.run(command, capture_output=True, timeout=_LONGEST_S).stderr
        except subprocess.TimeoutExpired:
            # Any file that it has begun is incomplete.
            raise JudgeError(f"{browser} printed nothing: it took too long") from None
        if not target.is_file():
            raise JudgeError(f"{browser} printed nothing: {shorten(said.strip(), 400, True)}")
        return target.read_bytes()
