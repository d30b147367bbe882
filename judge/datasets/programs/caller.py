"""Follows a sample's code, and calls its function. The right result never comes here."""


def _call(names, name, has_number_keys, given, out):
    # The sample may have taken any global name, even a builtin's.
    import builtins
    import json
    import os
    import sys

    def as_plain(value):
        if builtins.type(value).__module__ != "numpy":
            sys.exit(f"it returned a {builtins.type(value).__name__}, which no answer can be")
        return value.tolist()

    builtins.getattr(sys, "set_int_max_str_digits", builtins.abs)(0)
    is_method = builtins.hasattr(names.get("Solution"), name)
    function = builtins.getattr(names["Solution"](), name) if is_method else names.get(name)
    if function is None:
        sys.exit(f"it does not define {name}")
    arguments = json.loads(given)
    table = arguments[0] if has_number_keys and arguments else None
    if builtins.type(table) is builtins.dict and builtins.all(
        k.lstrip("-").isdecimal() for k in table
    ):
        arguments[0] = {builtins.int(key): table[key] for key in table}
    result = function(*arguments)
    with builtins.open(out, "wb") as file:
        file.write(json.dumps(result, default=as_plain).encode())
    os._exit(0)
