"""Starts in place of a solution that is a function. It loads that, and makes a test's calls.

The test's input is a JSON list of arguments, or else Python code. Each expression at the top level
of that code gives one line of output: its value, as a Python literal. The right values never come
into this process. Where there is no value to give, the line is a report that starts with `!`, which
`engine/tasks/function.py` reads.

The judge adds a last line to this file, which calls `main` with the problem's settings. The modules
`ast` and `traceback` are slow to import, so a run that passes does without them.
"""

import __future__

import _ast
import _signal  # type: ignore[import-not-found]
import builtins
import io
import marshal
import os
import sys

TYPE_CHECKING = False  # importing `typing` would take longer than most tests do
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable, Dict, Iterator, List, NoReturn, Optional, Sequence, Set

    Names = Dict[str, Any]

FOLDER = os.path.dirname(os.path.abspath(__file__))
TEST_FILE = "<test>"
KEPT_PRINTED_BYTES = 1000
BYTECODE_HEADER_BYTES = 16
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
ASSIGNMENTS = (_ast.Assign, _ast.AnnAssign, _ast.AugAssign)
SCALARS = (type(None), bool, int, float, complex, str, bytes)
SIMPLE_TYPES = frozenset(SCALARS)
# Their values are what they seem, so an assertion may compare them as they are.
TRUSTED_TYPES = {
    *("builtins.range", "builtins.bytearray", "decimal.Decimal", "fractions.Fraction"),
    *("datetime.date", "datetime.datetime", "array.array", "re.Match"),
}


class Printed(io.RawIOBase):
    """The solution's standard output. Its start is passed on to stderr, and the rest is dropped."""

    size = 0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: "Any") -> int:
        if self.size < KEPT_PRINTED_BYTES:
            os.write(2, bytes(data)[:KEPT_PRINTED_BYTES])
        self.size += len(data)
        return len(data)


class Opaque:
    """Stands for a value that is no plain data. It equals nothing but itself."""

    def __init__(self, value: object) -> None:
        self.name = type(value).__name__
        self.truth = bool(value)

    def __bool__(self) -> bool:
        return self.truth

    def __repr__(self) -> str:
        return f"<{self.name} object>"


class Reporter:
    """Takes over the standard streams, so that only the judge's own lines reach the output."""

    def __init__(self, call_limit_s: float) -> None:
        self.call_limit_s = call_limit_s
        self.given = sys.stdin.buffer.read()
        self.printed = Printed()
        self._output = open(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.stdout = io.TextIOWrapper(self.printed, "utf-8", "replace", write_through=True)

    def write(self, line: str) -> None:
        self._output.write(line + "\n")

    def finish(self, report: str = "", exit_code: int = 0) -> "NoReturn":
        """Ends the process at once. The solution's threads and exit handlers do not matter."""
        if report:
            self.write(report)
        self._output.close()
        if sys.__stderr__ and not sys.__stderr__.closed:
            sys.__stderr__.flush()
        os._exit(exit_code)


def plain(value: "Any") -> "Any":
    """Returns a copy that has only built-in types, so that no `__eq__` of the solution's counts."""
    kind = type(value)
    if kind in SIMPLE_TYPES:
        return value
    if issubclass(kind, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    for container in (list, tuple, set, frozenset):
        if issubclass(kind, container):
            if set(map(type, value)) <= SIMPLE_TYPES:
                return container(value)
            return container(map(plain, value))
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return plain(value.tolist())
    for scalar in SCALARS:
        if issubclass(kind, scalar):
            [copy] = scalar.__getnewargs__(value)  # type: ignore[union-attr]
            return copy
    return value if is_trusted(kind) else Opaque(value)


def is_trusted(kind: type) -> bool:
    is_the_real_one = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return f"{kind.__module__}.{kind.__name__}" in TRUSTED_TYPES and is_the_real_one


def guarded(function: "Callable[..., Any]") -> "Callable[..., Any]":
    """Returns the function as assertions see it, with plain results."""

    def call(*arguments: "Any", **keywords: "Any") -> "Any":
        result = function(*arguments, **keywords)
        if type(result).__name__ == "deque":
            return sys.modules["collections"].deque(map(plain, result))
        if isinstance(result, (type({}.keys()), type({}.items()))):
            return dict.fromkeys(map(plain, result)).keys()
        if isinstance(result, type({}.values())):
            return dict(enumerate(map(plain, result))).values()
        if hasattr(result, "__next__"):
            return map(plain, result)
        return plain(result)

    return call


def nodes_in(tree: "Any") -> "Iterator[Any]":
    unvisited = [tree]
    while unvisited:
        node = unvisited.pop()
        if isinstance(node, list):
            unvisited.extend(node)
        elif isinstance(node, _ast.AST):
            yield node
            unvisited.extend(getattr(node, field, None) for field in node._fields)


def statements_of(source: bytes, path: str) -> "List[Any]":
    tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    return list(tree.body)


def code_of(statement: "Any", path: str, flags: int = 0) -> "CodeType":
    module: Any = _ast.Module([statement], [])
    code: CodeType = compile(module, path, "exec", flags, dont_inherit=True)
    return code


def called_in(tree: "Any") -> "Set[str]":
    return {name_in(node.func) for node in nodes_in(tree) if isinstance(node, _ast.Call)}


def is_main_block(statement: "Any") -> bool:
    is_if = isinstance(statement, _ast.If) and not statement.orelse
    return is_if and "__main__" in [getattr(node, "value", "") for node in nodes_in(statement.test)]


def without_own_tests(statements: "List[Any]", name: str) -> "List[Any]":
    """Leaves out the statements that try the function out, even through a `main` of their own."""
    calls_of = {each.name: called_in(each) for each in statements if isinstance(each, DEFINITIONS)}
    starters = {name, "input"}
    while True:
        more = {function for function, called in calls_of.items() if called & starters} - starters
        if not more:
            break
        starters |= more

    def is_own_test(statement: "Any") -> bool:
        if is_main_block(statement):
            return True
        if isinstance(statement, ASSIGNMENTS):  # the function may need the variable
            return False
        defines = any(isinstance(node, DEFINITIONS) for node in nodes_in(statement))
        return not defines and bool(called_in(statement) & starters)

    return [statement for statement in statements if not is_own_test(statement)]


def names_changed_by(statement: "Any") -> "Set[str]":
    """Returns the names that a statement at the top level defines, or may change."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    changed = set()
    for node in nodes_in(statement):
        if isinstance(node, DEFINITIONS):
            changed.add(node.name)
        elif isinstance(node, _ast.alias):
            changed.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, (_ast.Attribute, _ast.Subscript)):  # as in `table.sort()`
            changed.add(getattr(node.value, "id", ""))
        elif isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Store):
            changed.add(node.id)
    return changed


def needed_for(statements: "List[Any]", name: str) -> "List[Any]":
    """Returns the statements on which the function depends. The rest cannot break a rule."""
    changers: Dict[str, List[Any]] = {}
    for statement in statements:
        for changed in names_changed_by(statement):
            changers.setdefault(changed, []).append(statement)
    needed = {}
    unvisited = [name, "Solution", "*"]
    while unvisited:
        for statement in changers.pop(unvisited.pop(), ()):
            needed[id(statement)] = statement
            unvisited += [node.id for node in nodes_in(statement) if isinstance(node, _ast.Name)]
    return list(needed.values())


def name_in(node: "Any") -> str:
    """Returns `sort` for both `sort` and `values.sort`."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def forbidden_use(statements: "List[Any]", forbidden: "Sequence[str]") -> str:
    """Returns the line and the name of the first forbidden use, or "".

    The solution's own function may have such a name, and so may a variable that is never called.
    """
    nodes = list(nodes_in(statements))
    defined = {node.name for node in nodes if isinstance(node, DEFINITIONS)}
    classes = [node for node in nodes if isinstance(node, _ast.ClassDef)]
    methods = {each.name for node in classes for each in node.body if isinstance(each, DEFINITIONS)}
    variables = variables_in(nodes)

    uses = []
    for node in nodes:
        is_attribute = isinstance(getattr(node, "func", node), _ast.Attribute)
        own = methods if is_attribute else defined - methods
        used = set(names_used_by(node, variables)) - own
        uses += [(node.lineno, name) for name in used.intersection(forbidden)]
    return "{} {}".format(*min(uses)) if uses else ""


def variables_in(nodes: "List[Any]") -> "Set[str]":
    parameters = {node.arg for node in nodes if isinstance(node, _ast.arg)}
    stores = [node for node in nodes if isinstance(getattr(node, "ctx", None), _ast.Store)]
    return parameters.union(map(name_in, stores))


def names_used_by(node: "Any", variables: "Set[str]") -> "List[str]":
    """Returns what a node calls, imports or mentions. To mention a variable is no use."""
    if isinstance(node, _ast.Call):
        return [name_in(node.func)]
    if isinstance(node, (_ast.Import, _ast.ImportFrom)):
        return [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
    return [] if name_in(node) in variables else [name_in(node)]


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def load_whole(path: str, names: "Names") -> None:
    """Runs the solution as Python would, from its bytecode if the build has kept that."""
    if os.path.exists(path + "c"):
        exec(marshal.loads(read(path + "c")[BYTECODE_HEADER_BYTES:]), names)
    else:
        exec(compile(read(path), path, "exec", dont_inherit=True), names)


def load_each(statements: "List[Any]", path: str, names: "Names") -> "Optional[BaseException]":
    """Runs each statement, whether or not those before it failed. Returns the first error."""
    first_error = None
    for statement in statements:
        try:
            # Annotations are not evaluated, so `List[int]` needs no import, as on LeetCode.
            exec(code_of(statement, path, __future__.annotations.compiler_flag), names)
        except (Exception, SystemExit) as error:
            first_error = first_error or error
    return first_error


def find_function(names: "Names", name: str) -> "Any":
    if hasattr(names.get("Solution"), name):
        return getattr(names["Solution"](), name)
    return names.get(name)


def listed_arguments(given: bytes, has_number_keys: bool) -> "Optional[List[Any]]":
    """Returns the arguments if the input is a JSON list. APPS means {1: 2} by {"1": 2}."""
    if not given.lstrip().startswith(b"["):
        return None
    import json

    try:
        arguments: List[Any] = json.loads(given)
    except ValueError:
        return None
    table = arguments[0] if has_number_keys and arguments else None
    if isinstance(table, dict) and all(key.lstrip("-").isdecimal() for key in table):
        arguments[0] = {int(key): table[key] for key in table}
    return arguments


def report_value(reporter: Reporter, function: "Any", arguments: "List[Any]") -> None:
    printed_before = reporter.printed.size
    _signal.setitimer(_signal.ITIMER_PROF, reporter.call_limit_s)  # whose signal ends the process
    result = function(*arguments)
    _signal.setitimer(_signal.ITIMER_PROF, 0)
    value = plain(result)
    if value is None and reporter.printed.size > printed_before:
        reporter.write("None  # printed")
    else:
        reporter.write(literal(value))


def literal(value: "Any") -> str:
    """Returns the value's `repr`, even with more digits than the solution itself may print."""
    limit = getattr(sys, "get_int_max_str_digits", int)()
    set_limit = getattr(sys, "set_int_max_str_digits", abs)
    set_limit(0)
    text = repr(value)
    set_limit(limit)
    return text


def run_calls(reporter: Reporter, names: "Names", name: str, has_number_keys: bool) -> None:
    function = names[name]
    arguments = listed_arguments(reporter.given, has_number_keys)
    if arguments is not None:
        report_value(reporter, function, arguments)
        return
    for statement in statements_of(reporter.given, TEST_FILE):
        if not isinstance(statement, _ast.Expr):
            exec(code_of(statement, TEST_FILE), names)
            continue
        code = compile(_ast.Expression(statement.value), TEST_FILE, "eval")
        if isinstance(statement.value, _ast.List) and name not in called_in(statement):
            # These are arguments that JSON cannot hold.
            report_value(reporter, function, eval(code, names))
        else:
            report_value(reporter, eval, [code, names])


def run_assertions(reporter: Reporter, names: "Names", functions: "Sequence[str]") -> None:
    """Runs a data set's own tests. A solution that ends the process has no `True` to show."""
    for name in functions:
        if name in names:
            names[name] = guarded(names[name])
    try:
        exec(compile(reporter.given, TEST_FILE, "exec", dont_inherit=True), names)
    except AssertionError as error:
        reporter.finish(f"!assertion {last_line_in_test(error)}")
    except ModuleNotFoundError as error:
        if error.name == "numpy" and b"import numpy" in reporter.given:
            reporter.finish("!numpy")
        raise
    reporter.write("True")


def last_line_in_test(error: BaseException) -> int:
    line = 0
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == TEST_FILE:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line


def print_traceback(error: BaseException) -> None:
    """Prints what Python would, but without this file's own frames."""
    import traceback

    os.chdir(FOLDER)  # where the lines of a file that was started from bytecode are found
    summary = traceback.TracebackException.from_exception(error)
    own_names = (os.path.basename(main.__code__.co_filename), TEST_FILE)
    summary.stack[:] = [
        frame for frame in summary.stack if os.path.basename(frame.filename) not in own_names
    ]
    os.write(2, ("\n" + "".join(summary.format())).encode(errors="backslashreplace"))


def main(
    solution: str,
    name: str,
    prelude: str,
    forbidden: "Sequence[str]",
    is_strict: bool,
    may_be_method: bool,
    has_number_keys: bool,
    asserted: "Sequence[str]",
    call_limit_s: float,
) -> None:
    """Runs one test. `solution` is a file beside this one, and the rest a `RequiredFunction`."""
    reporter = Reporter(call_limit_s)
    path = os.path.join(FOLDER, solution)
    sys.path.insert(0, os.path.dirname(path))
    module = sys.modules["solution"] = type(sys)("solution")  # so no `__main__` block runs
    names = vars(module)
    names["__file__"] = path
    loading_error = None
    try:
        exec(compile(prelude, "<prelude>", "exec", dont_inherit=True), names)
        teachers = dict(names)
        if is_strict:
            load_whole(path, names)
        else:
            statements = without_own_tests(statements_of(read(path), path), name)
            use = forbidden_use(needed_for(statements, name), forbidden) if forbidden else ""
            if use:
                reporter.finish(f"!forbidden {use}")
            loading_error = load_each(statements, path, names)

        function = find_function(names, name) if may_be_method else names.get(name)
        if function is None or function is teachers.get(name):
            if loading_error:
                print_traceback(loading_error)
            reporter.finish("!missing")
        # The tests see the real built-ins and helpers, even if the solution has its own.
        tested = {each: names[each] for each in asserted if each in names}
        for_tests = {**names, **vars(builtins), **teachers, **tested, name: function}
        if asserted:
            run_assertions(reporter, for_tests, asserted)
        else:
            run_calls(reporter, for_tests, name, has_number_keys)
    except SystemExit as ending:
        reporter.finish("!exited", exit_code=1 if ending.code else 0)
    except BaseException as error:
        if loading_error and isinstance(error, NameError):  # which a failed import would explain
            print_traceback(loading_error)
        print_traceback(error)
        reporter.finish(exit_code=1)
    reporter.finish()
