"""Prints a page to PDF with a headless Chromium."""

import os
import shutil
import subprocess
from pathlib import Path

from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.text import shorten
from judge.temporary import temporary_folder

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-pdf-header-footer",
    "--no-first-run",
    "--disable-background-networking",
)
_TIMEOUT_S = 120
_SHOWN_STDERR = 400


def as_pdf(page: bytes) -> bytes:
    """Returns the PDF of an HTML page. Raises ToolchainMissingError if there is no browser."""
    browser = _find_browser()
    with temporary_folder() as folder:
        source = Path(folder, "page.html")
        target = Path(folder, "page.pdf")
        source.write_bytes(page)
        command = [browser, *_FLAGS, f"--user-data-dir={folder}/profile"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # it refuses to start as root otherwise
        command += [f"--print-to-pdf={target}", source.as_uri()]
        try:
            process = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            # Any file that it has begun is incomplete.
            raise JudgeError(f"{browser} printed nothing: it took too long") from None
        if not target.is_file():
            reason = shorten(process.stderr.strip(), _SHOWN_STDERR, keep_end=True)
            raise JudgeError(f"{browser} printed nothing: {reason}")
        return target.read_bytes()


def _find_browser() -> str:
    for name in _BROWSERS:
        path = shutil.which(name)
        if path:
            return path
    fix = "Install chromium, or write .html and print that."
    raise ToolchainMissingError("a PDF needs Chromium or Chrome on the PATH", fix)
