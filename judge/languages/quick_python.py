"""A quicker start for Python programs that come as text, such as a model's samples.

Two things are done once, and not again for each test. The syntax check keeps the bytecode that it
compiles, and the fork server imports the common modules that the program asks for. A program can
notice both, in `__file__` and in `sys.modules`. So this is never used for a contestant's file.
"""

from judge.languages.entries import built_in_languages
from judge.languages.families.python import PRELOAD_VARIABLE
from judge.languages.language import Languages
from judge.languages.settings import Settings

# Each module in a fork server makes every fork slower, and each different set of modules needs a
# fork server of its own. So there are a few sets, and each includes those before it.
MODULE_GROUPS = (
    ("bisect", "collections", "functools", "heapq", "itertools", "math"),
    ("copy", "json", "re", "typing"),
    ("random",),  # which must be seeded again after each fork
)


def with_quick_python(settings: Settings) -> Settings:
    """Returns the settings with the quicker start, unless they give Python other commands."""
    python = settings.languages.by_id["python"]
    built_in = built_in_languages()["python"]
    if (python.compile, python.run) != (built_in.compile, built_in.run):
        return settings
    python = python._replace(
        compile=(*python.compile, "--keep-bytecode"),
        run=tuple(word.replace("{main}", "{main}c") for word in python.run),  # main.pyc
        env=(*python.env, (PRELOAD_VARIABLE, "_ast")),  # for the syntax check
        preloads=MODULE_GROUPS,
    )
    return settings._replace(languages=Languages({**settings.languages.by_id, "python": python}))
