"""The words that a page adds to a statement, in each language that the judge knows."""

from typing import NamedTuple

from judge.authoring.statement.markdown import DEFAULT_LANGUAGE


class Labels(NamedTuple):
    """The words in one language."""

    problem: str
    time_limit: str
    memory_limit: str
    sample: str
    input: str
    output: str
    subtask: str
    points: str
    constraints: str
    requires: str


_WORDS = {
    "en": "Problem|Time limit|Memory limit|Sample|Input|Output|Subtask|Points|Constraints|Requires",
    "de": "Aufgabe|Zeitlimit|Speicherlimit|Beispiel|Eingabe|Ausgabe|"
    "Teilaufgabe|Punkte|Einschränkungen|Setzt voraus",
    "es": "Problema|Límite de tiempo|Límite de memoria|Ejemplo|Entrada|Salida|"
    "Subtarea|Puntos|Restricciones|Requiere",
    "fr": "Problème|Limite de temps|Limite de mémoire|Exemple|Entrée|Sortie|"
    "Sous-tâche|Points|Contraintes|Nécessite",
    "ja": "問題|実行時間制限|メモリ制限|例|入力|出力|小課題|配点|制約|前提",
    "ko": "문제|시간 제한|메모리 제한|예제|입력|출력|부분 문제|배점|제한|선행 조건",
    "pt": "Problema|Limite de tempo|Limite de memória|Exemplo|Entrada|Saída|"
    "Subtarefa|Pontos|Restrições|Requer",
    "ru": "Задача|Ограничение времени|Ограничение памяти|Пример|Ввод|Вывод|"
    "Подзадача|Баллы|Ограничения|Необходимые подзадачи",
    "zh": "题目|时间限制|内存限制|样例|输入|输出|子任务|分值|限制|依赖",
}
"""For each language, the fields of `Labels` in their order."""


def labels_in(language: str) -> Labels:
    """Returns the words for a language such as `de` or `pt-BR`, or else the English ones."""
    base_language, _, _ = language.partition("-")
    return Labels(*_WORDS.get(base_language, _WORDS[DEFAULT_LANGUAGE]).split("|"))
