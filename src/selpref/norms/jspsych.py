"""Read jsPsych's data: a row for each trial, whose `response` depends on its plugin."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from selpref.errors import InputError
from selpref.language.spelling import tidy
from selpref.norms.answers import Answers, rows_of, with_columns
from selpref.norms.columns import item_columns, present, rater_column
from selpref.norms.reading import Reading
from selpref.norms.texts import split_prompts, text_of
from selpref.tables import Sheet
from selpref.tables.display import flatten
from selpref.tables.json_lines import read_json_lines

_RESPONSE = ("response", "responses", "button_pressed")  # the last two before jsPsych 7
_OWN = (
    *_RESPONSE,
    *("trial_type", "internal_node_id", "plugin_version", "stimulus", "question_order"),
    *("slider_start", "success", "timeout", "failed_images", "failed_audio", "failed_video"),
    *("view_history", "key_press"),
)
_TASK = ("task", "trial_part", "test_part", "trial_name")
_INSTRUCTS = re.compile(
    r"(?i)\b(welcome|instructions?|consent|thank you|thanks|you will|press|click|ready|break|"
    r"experiment|study|continue|begin)\b"
)


def is_json(text: str) -> bool:
    """Whether a text opens as a JSON array of objects does."""
    return bool(re.match(r"\s*(\[\s*)+\{", text))


def read_json(text: str, name: str) -> Sheet:
    """A row for each object in an array, or in several arrays: one for each participant."""
    decode, values, at = json.JSONDecoder().raw_decode, [], 0
    start = re.compile(r"[^\s,]").search
    try:
        while found := start(text, at):
            value, at = decode(text, found.start())
            values.append(value)
        lines = "\n".join(map(json.dumps, _flat(values)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not whole JSON ({error}); save it again") from error
    return replace(read_json_lines(lines, name), unit="trial")


def _flat(values: list[Any]) -> Iterator[Any]:
    for value in values:
        yield from _flat(value) if isinstance(value, list) else [value]


def is_jspsych(table: pl.DataFrame) -> bool:
    """Whether a table has jsPsych's plugins in it. Others may have a `trial_type` too."""
    return any(
        tidy(table[name]).str.contains(r"-response$|^survey(-|$)|^(instructions|preload)$").any()
        for name in present(table, "trial_type")
    )


def read_jspsych(sheet: Sheet, reading: Reading) -> Answers:
    """A row for each response, or each question of a survey, with its trial's data."""
    sheet = replace(sheet, table=flatten(sheet.table))
    table = sheet.table
    trials = zip(
        *(_first(table, *names) for names in (["trial_type"], _TASK, _RESPONSE)), strict=True
    )
    rows = pl.DataFrame(
        [
            (row, plugin, task, question, answer)
            for row, (plugin, task, response) in enumerate(trials)
            for question, answer in _questions(response)
        ],
        schema={"row": pl.Int64} | dict.fromkeys(["plugin", "task", "name", "answer"], pl.String),
        orient="row",
    )
    raters = _raters(sheet, reading).gather(rows["row"])
    sheet = rows_of(sheet, rows["row"])
    table, own = sheet.table, present(table, *_OWN)
    rows = rows.with_columns(
        place=pl.col("plugin").str.contains(r"button-response$|^survey-likert$"),
        shown=_first(table, "stimulus"),
        marked=_first(table, "correct", "correct_response", "correct_answer").is_not_null(),
    )
    data = {
        c.name: c for c in table if c.name not in own or c.name in present(table, *reading.named)
    }
    items = item_columns(pl.DataFrame(data), reading)
    if "sentence" in items:
        data[items["sentence"]] = _texts(table[items["sentence"]])
    rows = _with_pages(rows, data.get(items.get("sentence", "")))
    if items.keys() <= {"item", "condition"}:
        if rows["text"].is_null().all() and not items:  # a page of questions, named for items
            named = rows["name"].set(rows["name"].str.contains(r"^Q\d+$").fill_null(True), None)
            worded = named.str.contains(" ").any()
            data["sentence" if worded else "item"], rows = named, rows.with_columns(name=None)
        else:
            data["sentence"] = rows["text"]
        if items:  # where the items carry data, a page that has none is no item
            unlabelled = _first(table, *items.values()).is_null()
            rows = rows.with_columns(
                pl.col("aside").fill_null(pl.when(unlabelled).then(pl.lit("no item")))
            )
    field = pl.concat_str("task", pl.coalesce("name", "plugin"), separator=" ", ignore_nulls=True)
    rows = rows.select("answer", "place", "aside", field=field, rater=raters)
    return Answers.of("jsPsych", with_columns(sheet, data), **rows.to_dict())


def _first(table: pl.DataFrame, *names: str) -> pl.Series:
    """Each row's first filled cell, among those of some columns that the table has."""
    cells = pl.repeat(None, table.height, dtype=pl.String, eager=True)
    for name in present(table, *names):
        cells = cells.fill_null(tidy(table[name]).replace("null", None))
    return cells


def _texts(markup: pl.Series) -> pl.Series:
    cells = tidy(markup)
    return cells.replace({cell: text_of(cell) for cell in cells.drop_nulls().unique()})


def _questions(response: str | None) -> list[tuple[str | None, str | None]]:
    """A survey's names and answers, or the one response of any other trial."""
    if response is None or not response.startswith("{"):
        return [(None, response)]
    try:
        answers = json.loads(response).items()
    except ValueError:
        return [(None, response)]
    return [(name, None if answer in ("", None) else str(answer)) for name, answer in answers]


def _raters(sheet: Sheet, reading: Reading) -> pl.Series:
    """The participant's ID; else the file, and a number wherever its trials are counted anew."""
    table = sheet.table
    index = _first(table, "trial_index").cast(pl.Float64, strict=False).forward_fill()
    runs = (index.diff() < 0).fill_null(False).cum_sum() + 1
    names = sheet.name + (" #" + runs.cast(pl.String)) if (runs > 1).any() else sheet.name
    column = rater_column(table, reading) or next(iter(present(table, "subject")), None)
    if column is not None and reading.rater is None and column.lower() == "subject":
        once = pl.DataFrame({"run": runs, "id": table[column]}).drop_nulls().unique()
        column = column if once["run"].is_unique().all() else None
    trials = pl.DataFrame({"run": runs, "id": _first(table, *filter(None, [column]))})
    known = pl.col("id").forward_fill().backward_fill().over("run")
    return trials.select(known.fill_null(pl.lit(names))).to_series()


def _with_pages(rows: pl.DataFrame, sentences: pl.Series | None) -> pl.DataFrame:
    """Add each stimulus's `text`, and an `aside` for pages that have no scale."""
    pages = split_prompts(rows.drop_nulls("answer")["shown"].drop_nulls())
    texts = {page: text or None for page, (_, text) in pages.items()}
    rows = rows.with_columns(
        text=pl.col("shown").replace_strict(texts, default=None, return_dtype=pl.String),
        number=pl.col("answer").cast(pl.Float64, strict=False),
    )
    text, number = pl.col("text"), pl.col("number")
    asks = text.str.ends_with("?").fill_null(False) | pl.col("marked")
    instructs = text.str.contains(_INSTRUCTS.pattern) & (number.max().over("text") == 0)
    if sentences is None:  # an implausible sentence, too, may get the first button from everyone
        instructs &= text.str.contains(r"(?i)\b(you|your|welcome|press|click|please|thanks)\b")
    else:
        instructs &= ~text.str.contains(pl.lit(sentences), literal=True).fill_null(False)
    two_choices = (number.filter(asks).max() <= 1).over("plugin") & (number.max() > 1)
    aside = (
        pl.when(pl.col("place") & instructs)
        .then(pl.lit("instructions"))
        .when(pl.col("plugin").str.contains("keyboard") & number.is_null())
        .then(pl.lit("other keys"))
        .when(asks & two_choices)
        .then(pl.lit("comprehension"))
    )
    return rows.with_columns(aside=aside)
