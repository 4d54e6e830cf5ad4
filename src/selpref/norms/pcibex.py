"""Read the results file of PCIbex, or of the Ibex that it is built on.

It has no header. Comments name the columns of the lines below them, anew wherever these change,
and a trial has a line for each thing that happened in it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from selpref.errors import InputError
from selpref.norms.answers import Answers
from selpref.norms.columns import present, rater_column
from selpref.norms.reading import Reading
from selpref.norms.texts import text_of
from selpref.tables import Sheet
from selpref.tables.columns import fold

_COLUMN = re.compile(r"#\s+(?:Col\. )?(\d+)[.:] (.*?)\.?,*")
_SHARED = 7  # columns: time, IP hash, controller, trial, element, label and group
_EVENT = 5  # more in PennController: the element's type and name, parameter, value and time
_START = ["_Trial_", "Start"]
_CHOSEN = {"Choice", "PressedKey", "Selection", "Selected", "Final"}
_SENTENCE = "Sentence (or sentence MD5)"
_CORRECT = "Whether or not answer was correct"
_OWN = ("Comments", "Reading time", "Newline?", "Time taken to answer", _CORRECT)


class _Line(NamedTuple):
    number: int
    cells: list[str]
    names: list[str]

    @property
    def trial(self) -> tuple[str, str, str]:
        return self.cells[0], self.cells[1], self.cells[3]

    def after(self, start: int) -> dict[str, str]:
        """The filled cells from some column on, by their names."""
        named = zip(self.names[start:], self.cells[start:], strict=False)
        return {name: cell for name, cell in named if cell not in ("", "NULL", "undefined")}


def is_pcibex(text: str) -> bool:
    return bool(re.search(r"(?m)^\"?#.* 2[.:] MD5 hash", text[:20_000]))


def read_pcibex(text: str, name: str, reading: Reading) -> Answers:
    """A row for each scale, key or question that was answered, with all that its trial logged."""
    rows, data = [], []
    for lines in _trials(_lines(text, name)):
        time, address, _ = lines[0].trial
        logged, answers = _trial(lines)
        for field, (number, answer, aside) in answers.items():
            rows.append((number, f"{address[:8]}-{time}", field, answer, lines[0].cells[5], aside))
            data.append(logged)
    if not rows:
        raise InputError(f"{name} has no answers in it; call .log() on the scale in the script")
    numbers, raters, fields, given, labels, asides = map(list, zip(*rows, strict=True))
    names = dict.fromkeys(name for logged in data for name in logged) or ["sentence"]
    table = pl.DataFrame({n: pl.Series([d.get(n) for d in data], dtype=pl.String) for n in names})
    sheet = Sheet(name, table, pl.Series(numbers), {})
    with sheet.located():
        rater = _raters(table, pl.Series(raters), reading)
    return Answers.of(
        "PCIbex", sheet, rater=rater, field=fields, answer=given, label=labels, aside=asides
    )


def _lines(text: str, name: str) -> Iterator[_Line]:
    """Each line of data, with the names that the comments above it give its columns."""
    formats: list[list[str]] = [[]]  # which the lines take in turn
    turn = 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = line.strip()
        if line.startswith(("#", '"#')):
            if re.match(r"# (Columns below|Line 1:)", line):
                formats, turn = [[]], 0
            elif re.match(r"# Line \d+:", line):
                formats.append([])
            elif column := _COLUMN.fullmatch(line):  # a comment may name only what has changed
                names, at = list(formats[-1]), min(int(column[1]), 1000)
                names += [""] * (at - len(names))
                formats[-1] = [*names[: at - 1], column[2], *names[at:]]
        elif line.strip(","):
            cells, names = line.split(","), formats[turn % len(formats)]
            turn += 1
            if len(cells) <= _SHARED or any(cells[len(names) :]):
                raise InputError(
                    f"{name}, line {number}: the row has {len(cells)} cells, but the comments "
                    f"above it name {len(names)}; use the file as PCIbex gave it"
                )
            yield _Line(number, [unquote(cell) for cell in cells], names)


def _trials(lines: Iterator[_Line]) -> list[list[_Line]]:
    trials: list[list[_Line]] = []
    for line in lines:
        if not trials or line.trial != trials[-1][0].trial or line.cells[9:11] == _START:
            trials.append([])
        trials[-1].append(line)
    return trials


def _trial(lines: list[_Line]) -> tuple[dict[str, str], dict[str, tuple[int, str, str | None]]]:
    """What a trial logged, and the last answer in each of its fields: line, answer and aside."""
    logged: dict[str, str] = {}
    implied: dict[str, str] = {}  # which holds unless the script logged its own
    answers = {}
    for line in lines:
        controller, _, _, label, group = line.cells[2:_SHARED]
        cells = line.after(_SHARED)
        marked = any(name.startswith(_CORRECT) for name in cells)
        aside = "comprehension" if marked else None
        if _SENTENCE in cells:
            implied["sentence"] = cells[_SENTENCE]
        if "PennElementType" in line.names and len(line.cells) >= _SHARED + _EVENT:
            kind, element, parameter, value, _ = line.cells[_SHARED : _SHARED + _EVENT]
            own = line.after(_SHARED + _EVENT).items()
            logged |= {n: cell for n, cell in own if not n.startswith((*_OWN, _SENTENCE))}
            asks = kind.startswith("Controller-") and kind.endswith(("Question", "Judgment"))
            if asks and value == "NULL" and " " in parameter:
                implied["sentence"] = parameter
            elif parameter in _CHOSEN or (asks and _SENTENCE not in cells):
                answers[element] = (line.number, value, aside)
        elif "Answer" in line.names:
            answers[controller] = (line.number, cells.get("Answer", ""), aside)
            implied |= {"condition": label} | ({} if group == "NULL" else {"item": group})
    there = set(map(fold, logged))
    logged |= {name: cell for name, cell in implied.items() if name not in there}
    return {name: text_of(cell) for name, cell in logged.items()}, answers


def _raters(table: pl.DataFrame, submissions: pl.Series, reading: Reading) -> pl.Series:
    """An ID that the script logged, if each submission has one of its own; else the submission."""
    for name in filter(None, [rater_column(table, reading), *present(table, "id")]):
        known = pl.DataFrame({"submission": submissions, "id": table[name]}).drop_nulls().unique()
        distinct = reading.rater is not None or known["id"].is_unique().all()
        if distinct and known["submission"].is_unique().all():
            return submissions.replace(known["submission"], known["id"])
    return submissions
