"""Java and Kotlin. The modules that do the work are imported only for a program in one of them."""

from pathlib import Path
from typing import TYPE_CHECKING

from judge.languages.errors import CompileError
from judge.languages.families.general import Family, Files
from judge.model.errors import MachineError

if TYPE_CHECKING:
    from judge.languages.language import Language
    from judge.languages.sources import Sources


class JvmFamily(Family):
    """A Java file is named after its public class, and a class is started in place of a file."""

    kind = "jvm"
    needs_main_file = False

    def fixed_name(self, path: Path, content: bytes, language: "Language", imported: Files) -> str:
        from judge.languages.families import java_source

        if path.suffix == ".java":
            return java_source.file_name(content, path.stem)
        return super().fixed_name(path, content, language, imported)

    def grader_among(self, units: Files, solution: Files, is_folder: bool) -> str:
        """Of the units with a `main`, takes `Main` or `Grader`, or one that uses the solution."""
        from judge.languages.families import java_source

        startable = [name for name in units if java_source.has_main(units[name])]
        for name in startable:
            if Path(name).stem.lower() in ("main", "grader"):
                return name
        for name in startable:
            if java_source.calls_into(units[name], solution.values()):
                return name
        return ""

    def _may_keep(self, fixed_name: str, units: Files) -> bool:
        return fixed_name not in units

    def entry_point(self, sources: "Sources", build: Path) -> str:
        """Returns the class to start. Raises CompileError if there is none."""
        from judge.languages.families.class_files import DamagedClassError, main_class

        try:
            name = main_class(build, sources.main, sources.has_grader)
        except DamagedClassError:
            if any(file.endswith((".class", ".jar")) for file in sources.files):
                raise CompileError("a .class or .jar file among the sources is damaged") from None
            raise MachineError("the compiler's output is damaged; the disk may be full") from None
        if name is None:
            raise CompileError("no class has a main method")
        return name
