# The built-in languages. docs/languages.md explains each key; judge.yaml can change any of them.

python:
  name: Python
  extensions: [.py, .py3]
  program: [python3, python]
  install: apt install python3
  locate:
    - -c
    - |
      import site, sys
      print(sys.executable)
      print("PYTHONUSERBASE=" + site.getuserbase())
      if site.ENABLE_USER_SITE:
          print(site.getusersitepackages())
      for prefix in sys.prefix, sys.base_prefix:
          for name in "bin", "lib", "lib64", "pyvenv.cfg":
              print(prefix + "/" + name)
      print("\n".join(filter(None, sys.path)))
  readable: [/etc/python3*, /etc/pypy3*]
  kind: python
  compile: "{program} {syntax_check} {sources}"
  run: "{program} {flags} {build}/{main}"
  env:
    PYTHONUTF8: "1"
    PYTHONHASHSEED: "0"
    OPENBLAS_NUM_THREADS: "1"
    OMP_NUM_THREADS: "1"
    MKL_NUM_THREADS: "1"
  warm: true
  debug_flags: -X faulthandler
  debuggers: ["{program} {pdb} {source} {input}"]
  out_of_memory: '^(\S*\.)?_?(Array)?MemoryError\b'
  uncaught: 'Traceback \(most recent call last\):\n  File "'
  uncaught_in_thread: '^(Exception in thread .*:|(Exception ignored|Unhandled exception) in thread .*)\nTraceback '
  hello: print("ok")

pypy:
  like: python
  name: PyPy
  program: [pypy3]
  install: apt install pypy3
  warm: false
  baseline: 80

c:
  name: C
  extensions: [.c]
  program: [gcc, cc, clang]
  install: apt install gcc
  kind: c
  flags: -O2 -std=gnu17
  compile: "{program} -DONLINE_JUDGE {flags} -pipe -pthread -I. {includes} {sources} -o main -lm"
  sanitize_flags: >-
    -g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
    -D_GLIBCXX_ASSERTIONS -D_GLIBCXX_SANITIZE_VECTOR
  debug_flags: -DLOCAL -Wall -Wextra -Wshadow -Wno-sign-compare -Wno-unused-result
  debuggers: &native
    - [gdb, -q, -ex, "set args < {input}", -ex, run, "{build}/main"]
    - [lldb, -o, "settings set target.input-path {input}", -o, run, "{build}/main"]
  run: "{build}/main"
  hello: |
    #include <stdio.h>
    int main(void) { puts("ok"); }

cpp:
  like: c
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  program: [g++, c++, clang++]
  install: apt install g++
  flags: -O2 -std=gnu++20
  standards: -std=gnu++2c -std=gnu++2b
  compile: "{program} -DONLINE_JUDGE {flags} -pipe -pthread -I. {includes} {sources} -o main"
  # Loading libstdc++ doubles a short run. Linking libc in too would let a global replace its names.
  # The linker gold, which is used where it is installed, does this in a third of the time.
  fast_flags: -static-libstdc++ -static-libgcc -fuse-ld=gold
  precompile: "{program} -DONLINE_JUDGE {flags} -pthread -x c++-header {header} -o {header}.gch"
  out_of_memory: "instance of 'std::bad_alloc'|exception of type std::bad_alloc"
  hello: |
    #include <iostream>
    int main() { std::cout << "ok\n"; }

# The heap may outgrow the limit, so that resident memory decides MLE as in other languages; it
# starts below the limit, so that garbage is collected before it counts.
java:
  name: Java
  extensions: [.java]
  program: [javac]
  install: apt install default-jdk-headless
  readable: [/etc/java*]
  kind: jvm
  debug_flags: -Xlint
  compile: >-
    {program} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -J-Xss64m
    -encoding UTF-8 -proc:none {flags} -d . {sources}
  run: >-
    java -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=2 -XX:MinHeapFreeRatio=5
    -Xss{stack_kib}k -Xmx{memory_mib*2}m -Xms{heap_mib*0.9}m -Xmn{heap_mib*0.15}m
    -DONLINE_JUDGE=true -Djava.io.tmpdir=. -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8
    -Dstderr.encoding=UTF-8 -XX:+DisplayVMOutputToStderr -XX:+IgnoreUnrecognizedVMOptions
    -XX:+ErrorFileToStderr -Xlog:disable -Xlog:all=warning:stderr -cp {build}:{build}/main.jar {main}
  baseline: 50
  out_of_memory: 'java\.lang\.OutOfMemoryError'
  uncaught: 'Exception in thread "|^Error: (Could not|Unable to|Main method)'
  uncaught_in_thread: 'Exception in thread "|^Exception: .* thrown from the UncaughtExceptionHandler'
  hello: |
    public class Main {
      public static void main(String[] args) { System.out.println("ok"); }
    }

kotlin:
  like: java
  name: Kotlin
  extensions: [.kt]
  program: [kotlinc]
  install: apt install kotlin
  version: [-version]
  debug_flags: []
  compile: "{program} {flags} -nowarn -include-runtime -d main.jar {sources}"
  env:
    JAVA_OPTS: -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.io.tmpdir=.
  hello: |
    fun main() { println("ok") }

rust:
  name: Rust
  extensions: [.rs]
  program: [rustc]
  install: apt install rustc, or use rustup
  locate: [--print, sysroot]
  flags: -O --edition=2021
  standards: --edition=2024
  debug_flags: --cfg LOCAL -g -C opt-level=0
  debuggers: *native
  compile: "{program} --cfg ONLINE_JUDGE {flags} {main} -o main"
  run: "{build}/main"
  out_of_memory: '^memory allocation of \d+ bytes failed'
  uncaught_in_thread: "^thread '.*' (\\(\\d+\\) )?panicked at "
  hello: |
    fn main() { println!("ok"); }

go:
  name: Go
  extensions: [.go]
  program: [go]
  install: apt install golang-go
  version: [version]
  locate: [env, GOROOT]
  # Without a go.mod of its own, Go would look for one in the folders above.
  compile: >-
    sh -c '[ -f go.mod ] || "$0" mod init solution 2>/dev/null; exec "$0" "$@"'
    {program} build -tags ONLINE_JUDGE {flags} -o main {sources}
  run: "{build}/main"
  env:
    CGO_ENABLED: "0"
    GOMAXPROCS: "2"
    GOMEMLIMIT: "{memory_mib*0.85}MiB"
    GOTOOLCHAIN: local
    GOWORK: "off"
  # Since 1.20, Go ships its library unbuilt.
  cache_variable: GOCACHE
  cache_program: |
    package main
    import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io/ioutil"
      _ "math/big"; _ "math/bits"; _ "math/rand"; _ "os"; _ "sort"; _ "strconv"; _ "strings")
    func main() {}
  out_of_memory: '^fatal error: (runtime: )?out of memory'
  uncaught: '^goroutine \d+ \['
  hello: |
    package main
    import "fmt"
    func main() { fmt.Println("ok") }

javascript:
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  program: [node, nodejs]
  install: apt install nodejs
  locate: [-p, process.execPath]
  kind: script
  # Without a package.json of its own, Node would look for one in the folders above.
  compile: >-
    sh -c '[ -f package.json ] || echo {} > package.json; exec "$0" "$@"' {program} --check {main}
  # V8 collects large garbage only when its heap is full, so the heap must fit within the limit.
  run: >-
    {program} --stack-size={stack_kib*0.9} --max-heap-size={heap_mib}
    --max-semi-space-size={heap_mib*0.03} {flags} {build}/{main}
  env:
    OPENSSL_CONF: /dev/null
  baseline: 50
  out_of_memory: 'JavaScript heap out of memory|Array buffer allocation failed'
  uncaught: '^Node\.js v\d+|^    at .*:\d+:\d+\)?$'
  hello: console.log("ok")

csharp:
  name: C#
  extensions: [.cs]
  program: [mcs]
  install: apt install mono-mcs libmono-system-numerics4.0-cil
  readable: [/etc/mono]
  compile: "{program} -optimize+ -define:ONLINE_JUDGE -r:System.Numerics {flags} -out:main.exe {sources}"
  debug_flags: -define:LOCAL -debug -checked+
  run: mono --debug {build}/main.exe
  env:
    MONO_DISABLE_SHARED_AREA: "1"
    MONO_GC_PARAMS: soft-heap-limit={heap_mib*0.8}m
  baseline: 25
  out_of_memory: 'System\.OutOfMemoryException'
  uncaught: '^Unhandled Exception:'
  hello: |
    class Hello { static void Main() { System.Console.WriteLine("ok"); } }

ruby:
  name: Ruby
  extensions: [.rb]
  program: [ruby]
  install: apt install ruby
  locate: [-e, puts RbConfig.ruby]
  readable: [/var/lib/gems]
  kind: script
  compile: sh -c 'exec "$0" "$@" > /dev/null' {program} {flags} -c {main}
  debug_flags: -w
  run: "{program} {build}/{main}"
  env:
    RUBY_THREAD_VM_STACK_SIZE: "{stack_kib*256}"
  out_of_memory: '\(NoMemoryError\)'
  uncaught: '^\S+:\d+:in .*\([A-Z][\w:]*\)$'
  uncaught_in_thread: 'terminated with exception \(report_on_exception'
  hello: puts "ok"

haskell:
  name: Haskell
  extensions: [.hs]
  program: [ghc]
  install: apt install ghc
  version: [--numeric-version]
  readable: [/var/lib/ghc, ~/.ghcup]
  flags: -O2
  compile: "{program} -v0 -DONLINE_JUDGE {flags} -outputdir objects {main} -o main"
  debug_flags: -DLOCAL -W
  run: "{build}/main"
  out_of_memory: '^main: (out of memory|Heap exhausted)'
  uncaught: '^main: '
  hello: main = putStrLn "ok"

pascal:
  name: Pascal
  extensions: [.pas, .pp, .dpr]
  program: [fpc]
  install: apt install fp-compiler
  version: [-iV]
  readable: [/etc/fpc*]
  flags: -O2 -Sgic
  compile: "{program} -l- -v0ew -dONLINE_JUDGE {flags} -omain {main}"
  debug_flags: -dLOCAL -O- -gl -Crio
  debuggers: *native
  run: "{build}/main"
  out_of_memory: '^Runtime error 203|EOutOfMemory'
  hello: begin writeln('ok') end.

php:
  name: PHP
  extensions: [.php]
  program: [php]
  install: apt install php-cli
  readable: [/etc/php]
  kind: script
  compile: sh -c 'exec "$0" "$@" > /dev/null' {program} -d display_errors=stderr -d log_errors=0 -l {main}
  run: >-
    {program} -d memory_limit=-1 -d display_errors=stderr -d log_errors=0 {flags} {build}/{main}
  out_of_memory: 'Fatal error: +Out of memory'
  hello: <?php echo "ok\n";

ocaml:
  name: OCaml
  extensions: [.ml]
  program: [ocamlopt]
  install: apt install ocaml
  version: [-version]
  locate: [-where]
  flags: -O3 -w -a
  compile: "{program} {flags} -I +str -I +unix str.cmxa unix.cmxa {main} -o main"
  debug_flags: -g -w +a-4-9-40-42-44-45-70
  run: "{build}/main"
  env:
    OCAMLRUNPARAM: b
  out_of_memory: 'Out.of.memory|^Fatal error: out of memory'
  uncaught: '^Fatal error: exception'
  hello: let () = print_endline "ok"

d:
  name: D
  extensions: [.d]
  program: [gdc]
  install: apt install gdc
  flags: -O2
  compile: "{program} -fversion=ONLINE_JUDGE {flags} {sources} -o main"
  debug_flags: -fversion=LOCAL -fdebug -g -Wall
  debuggers: *native
  run: "{build}/main"
  out_of_memory: 'OutOfMemoryError'
  uncaught: '^[\w.]+@\S+\(\d+\): '
  hello: |
    import std.stdio;
    void main() { writeln("ok"); }

# A problem's own program that is a folder with a `run` script, and perhaps a `build` script.
scripts:
  like: python
  name: build and run scripts
  kind: scripts
  compile: [sh, -c, "if [ -f build ]; then ./build; fi"]
  run: [sh, -c, 'exec "$0" "$@"', "{build}/run"]
  warm: false
  hello: ""
