"""The words that an author cannot rename: keywords, and the best-known names of the libraries.

One list serves all the languages. Words that people often take for their own variables, such as
`sum`, `count` and `input`, are left out, or renaming one would change a program's shape.
"""

_CONTROL = """
    if else elif elsif unless then for foreach while until do loop repeat downto to in of case
    switch match when where guard default break continue return yield goto pass try catch except
    finally rescue throw throws raise assert defer begin with not and or xor is mod div
"""
_DECLARATIONS = """
    def fn fun func function procedure lambda class struct enum union interface trait impl module
    package namespace using import include require from as use uses program typedef define template
    typename let rec var const static final mut auto public private protected extends implements new
    delete del global this self super sizeof instanceof typeof
"""
_TYPES = """
    void int long short char float double bool boolean unsigned signed byte integer longint
    int64 i32 i64 u32 u64 usize f64 string String Integer Int Double vector Vec ArrayList List
    HashMap dict tuple true false True False null None nil NULL nullptr
"""
_LIBRARY = """
    main print println printf puts putchar echo cout cin endl std scanf getchar fgets gets writeln
    readln WriteLine ReadLine Console console System Scanner nextInt nextDouble nextLine Math math
    fmt Println Printf Scan sqrt pow abs range len enumerate zip sorted reversed append push_back
    split join strip strlen strcmp malloc putStrLn getLine
"""

KEYWORDS = frozenset(f"{_CONTROL} {_DECLARATIONS} {_TYPES} {_LIBRARY}".split())
