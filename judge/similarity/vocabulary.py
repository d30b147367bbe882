"""The words of each language that nobody takes for a name: keywords, and the best-known built-ins.

Words that people do take for their own variables, such as `sum`, `list` and `input`, are left out,
or renaming one would change a program's shape.
"""

import keyword

_CONTROL = "if else while for break continue return"
_LIKE_C = f"{_CONTROL} do switch case default void int long short char float double static"
_WITH_CLASSES = "class new this true false try catch throw public private protected"
_C = f"""{_LIKE_C} const goto struct enum union typedef sizeof unsigned signed include define main
    NULL printf scanf puts putchar getchar fgets strlen strcmp malloc"""
_PYTHON = f"{' '.join(keyword.kwlist)} print range len int float enumerate zip sorted append split"

_WORDS = {
    "python": _PYTHON,
    "pypy": _PYTHON,
    "c": _C,
    "cpp": f"""{_C} {_WITH_CLASSES} auto bool using namespace template typename delete nullptr std
        cout cin endl vector string push_back""",
    "java": f"""{_LIKE_C} {_WITH_CLASSES} import package boolean byte final null extends implements
        interface throws finally instanceof main String Integer System Scanner Math ArrayList
        HashMap print println printf nextInt nextDouble nextLine""",
    "csharp": f"""{_LIKE_C} {_WITH_CLASSES} using namespace foreach in var bool string const null
        struct Main System Console WriteLine ReadLine Math List""",
    "d": f"""{_LIKE_C} {_WITH_CLASSES} import auto bool string foreach const immutable struct null
        main std writeln readln readf""",
    "javascript": f"""{_CONTROL} {_WITH_CLASSES} do switch case default function var let const in of
        null undefined typeof require console Math""",
    "php": f"""{_CONTROL} {_WITH_CLASSES} do switch case default elseif foreach as function echo
        array null php fgets""",
    "kotlin": f"""{_CONTROL} {_WITH_CLASSES} do when in is fun val var import null object until
        downTo Int Long Double String main print println readln readLine""",
    "go": """if else for break continue return switch case default func var const type struct
        package import range map defer nil true false int int64 float64 string bool make len append
        main fmt Println Printf Scan""",
    "rust": f"""{_CONTROL} loop match in fn let mut const use mod pub struct enum impl as self true
        false i32 i64 u32 u64 usize f64 bool String Vec Some None main println std""",
    "ruby": """if elsif else unless while until for in do end def class module return break next
        case when then begin rescue yield and or not nil true false self puts gets each times""",
    "haskell": """if then else case of let in where do data type class instance import module Int
        Integer String Bool True False main putStrLn getLine print""",
    "ocaml": """if then else match with when let rec in and fun function for while do done to downto
        begin end type of open mod ref true false List Array Printf Scanf""",
    "pascal": """program uses var const type begin end if then else for to downto do while repeat
        until case of function procedure array record and or not div mod true false integer longint
        int64 real boolean char string read readln write writeln""",
}


def keywords_of(language: str) -> frozenset[str]:
    """Returns the words of the language with this id. One of the user's own gets the commonest."""
    return frozenset(_WORDS.get(language, _CONTROL).split())
