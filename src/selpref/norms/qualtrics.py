"""Read a Qualtrics export: a row for each participant, and a column for each question.

Under the headings are a row with the questions' text and, but for workbooks, one of import IDs.
"""

import re
from collections import Counter
from dataclasses import replace

import polars as pl

from selpref.errors import InputError
from selpref.language.spelling import tidy
from selpref.norms.answers import Answers, rows_of, with_columns
from selpref.norms.columns import item_columns, plain, present, rater_column
from selpref.norms.reading import Reading
from selpref.norms.texts import split_prompts
from selpref.tables import Sheet

IMPORT_ID = re.compile(r'\{"+ImportId"+:')
OWN = (
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)"),
    *("Finished", "RecordedDate", "ResponseId", "RecipientLastName", "RecipientFirstName"),
    *("RecipientEmail", "ExternalReference", "LocationLatitude", "LocationLongitude"),
    *("DistributionChannel", "UserLanguage"),
)
_NO_ANSWER = re.compile(r"(?i)(first|last)[_ ]click|page[_ ]submit|click[_ ]count|_DO(_|\b)|^Q_")
_TRIED_OUT = r"^(1|2|17)$|preview|test"  # a Status, as a number or as text
_SPAM = r"^(8|9|12)$|spam"
_TO_THE_RATER = re.compile(r"(?i)[?:]$|^(please|select|choose|enter|i (agree|consent))\b")


def is_qualtrics(table: pl.DataFrame) -> bool:
    if _id_row(table) is not None:
        return True
    ids = [tidy(table[name]).str.starts_with("R_") for name in present(table, "ResponseId")]
    return bool(ids) and table.height > 1 and not ids[0][0] and ids[0][1:].all()


def _id_row(table: pl.DataFrame) -> int | None:
    rows = enumerate(table.head(2).rows())
    return next((at for at, row in rows if any(IMPORT_ID.match(str(c)) for c in row)), None)


def read_qualtrics(sheet: Sheet, reading: Reading) -> Answers:
    """A row for each question that a participant answered."""
    id_row = _id_row(sheet.table)
    top = sheet.table.head(2).rows(named=True)
    texts = {name: str(name if id_row == 0 else text or name) for name, text in top[0].items()}
    sheet = rows_of(sheet, range(2 if id_row else 1, sheet.table.height))
    table = sheet.table
    rater = reading.rater or next(iter(present(table, "ResponseId")), None)
    rater = rater_column(table, replace(reading, rater=rater))
    own = {*present(table, *OWN), rater}
    questions = [
        name
        for name in table.columns
        if name not in own
        and (texts[name] != name.strip() if id_row is None else "QID" in str(top[id_row][name]))
        and not _NO_ANSWER.search(f"{name} {'' if id_row is None else top[id_row][name]}")
    ]
    if not questions or table.is_empty():
        raise InputError("the survey has no answers in it; export it again, with all its fields")
    data = {c.name: c for c in table if c.name not in own and c.name not in questions}
    people = pl.DataFrame({"rater": sheet.lines if rater is None else tidy(table[rater])})
    people = people.with_columns(aside=_asides(table)).with_row_index("row")
    answers = pl.concat(
        people.with_columns(answer=tidy(table[name]), label=pl.lit(name.strip()), question=at)
        for at, name in enumerate(questions)
    ).drop_nulls("answer")
    asked = answers["question"]
    if item_columns(pl.DataFrame(data), replace(reading, rater=None)).keys() - {"condition"}:
        # Each participant had one item, which embedded data names.
        answers = answers.with_columns(field="label")
        sheet = with_columns(sheet, data)
        return Answers.of("Qualtrics", rows_of(sheet, answers["row"]), **answers.to_dict())
    about = _questions([texts[name] for name in questions])[asked]
    answers = answers.with_columns(pl.col("aside").fill_null(about["aside"]), field=about["prompt"])
    told_apart = about["sentence"].drop_nulls().n_unique() > 1
    stimuli = {"sentence": about["sentence"]} if told_apart else {"item": answers["label"]}
    sheet = with_columns(rows_of(sheet, answers["row"]), stimuli)
    return Answers.of("Qualtrics", sheet, **answers.to_dict())


def _asides(table: pl.DataFrame) -> pl.Expr:
    """Why a participant's row is not to be counted."""

    def has(name: str, pattern: str) -> pl.Expr:
        found = [plain(table[column]).str.contains(pattern) for column in present(table, name)]
        return pl.lit(found[0] if found else False)

    return (
        pl.when(has("Status", _TRIED_OUT) | has("DistributionChannel", "^(preview|test)$"))
        .then(pl.lit("preview"))
        .when(has("Status", _SPAM))
        .then(pl.lit("spam"))
        .when(has("Finished", "^(0|fals.*|faux|onwaar)$"))
        .then(pl.lit("unfinished"))
    )


def _questions(texts: list[str]) -> pl.DataFrame:
    """Each question's `prompt` and `sentence`, and an `aside` if it is about the participant."""
    pages = split_prompts(texts)
    prompts, sentences = zip(*(pages[text] for text in texts), strict=True)
    odd = [bool(_TO_THE_RATER.search(text)) or len(text.split()) < 3 for text in sentences]
    usual, _ = Counter(zip(map(bool, prompts), odd, strict=True)).most_common(1)[0]
    return pl.DataFrame(
        [
            (
                prompt or "(no prompt)",
                sentence or None,
                "no item" if not prompt and (usual[0] or (is_odd and not usual[1])) else None,
            )
            for prompt, sentence, is_odd in zip(prompts, sentences, odd, strict=True)
        ],
        schema=dict.fromkeys(["prompt", "sentence", "aside"], pl.String),
        orient="row",
    )
