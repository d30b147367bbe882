"""Converts a formula from TeX to MathML, which browsers show without any script."""

import html
import re
from collections.abc import Callable
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

_KNOWN_ENVIRONMENTS = {
    "align",
    "array",
    "cases",
    "split",
    "matrix",
    "smallmatrix",
    "pmatrix",
    "bmatrix",
    "Bmatrix",
    "vmatrix",
    "Vmatrix",
}
_LIKE_ALIGN = r"(?<=\{)(aligned|gathered|gather\*?)(?=\})"
"""The names of environments that the library lacks, and that `align*` can stand in for."""
_CHARACTER_REFERENCE = r"&#\w+;"
_UNSAFE_ATTRIBUTES = ("href", "style")
_SHOWN_CHARACTERS = 60


def as_mathml(tex: str, warn: Callable[[str], None], *, is_block: bool) -> str:
    """Returns the formula as HTML. It warns of whatever will not look as it was meant to."""
    formula = f"the formula ${tex[:_SHOWN_CHARACTERS]}$"
    supported = re.sub(_LIKE_ALIGN, "align*", tex)
    unknown = set(re.findall(r"\\begin\{(\w+)", supported)) - _KNOWN_ENVIRONMENTS
    if unknown:
        warn(f"{formula} has the unknown environment {min(unknown)}")
    try:
        math = convert_to_element(supported, display="block" if is_block else "inline")
    except Exception:  # the library has no one class for its errors
        warn(f"cannot read {formula}, so it is shown as written")
        return f"<code>{html.escape(tex)}</code>"
    for element in math.iter():
        _clean(element)
        if re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
            warn(f"{formula} has the unknown command {element.text}")
    return ElementTree.tostring(math, encoding="unicode")


def _clean(element: ElementTree.Element) -> None:
    """Decodes the character references that the library leaves, and drops links and styles."""
    if element.text:
        element.text = re.sub(
            _CHARACTER_REFERENCE, lambda match: html.unescape(match[0]), element.text
        )
    for name in _UNSAFE_ATTRIBUTES:
        element.attrib.pop(name, None)
