"""From all the answers in some files to the ratings that count."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from selpref.errors import InputError, RowError, counted, option, some
from selpref.items.columns import listed
from selpref.items.labels import PRACTICE
from selpref.language.spelling import tidy
from selpref.norms.answers import PLAIN, Answers, pool
from selpref.norms.columns import filled, ids, item_columns, plain, present, several_fields
from selpref.norms.reading import Reading, Scale
from selpref.norms.values import guess_scale, is_number, read_scale, without_labels
from selpref.tables import Sheet, numbers
from selpref.tables.columns import fold

_KINDS = (
    *("condition", "cond", "type", "trial_type", "item_type", "kind", "task", "phase", "block"),
    *("part", "trial_part", "test_part", "trial_name", "section", "stage", "label", "list"),
)
_NO_ITEM = (
    rf"(^|[^a-z]){PRACTICE}|^(prac|pract|training|warm.?up|examples?|demo|instructions?|intro|"
    r"consent|comprehension|comp.?(q|question|check)|attention|attn|catch)([^a-z]|$|check|trial)"
)
_EXPORT = "if the choices are words, export their numeric values"


@dataclass(frozen=True, eq=False)
class Trials:
    """The rated trials of a study, with a row for each rating in `sheet` and the two columns."""

    tool: str
    sheet: Sheet
    rating: pl.Series  # null where there is none, or it is off the scale
    rater: pl.Series  # null where that is not known
    fields: Sequence[str]  # that the ratings came from
    scale: Scale | None  # None if there are no ratings
    remarks: Sequence[str]  # on how the files were read
    cautions: Sequence[str]  # on values that were left out


def read_trials(files: Sequence[Answers], reading: Reading) -> Trials:
    """Pool files, and keep the answers that are ratings of items."""
    remarks = [f"{file.sheet.name}: {file.sheet.choices}" for file in files if file.sheet.choices]
    answers = pool(_each_rater_once(files, remarks))
    with answers.sheet.located():
        aside = _asides(answers, reading)
        chosen = pl.repeat(True, len(aside), eager=True)
        if answers.tool != PLAIN:
            answers, chosen = _rating_field(answers, aside.is_null(), reading)
        told = chosen | ~aside.is_in(["no item", "other keys"]).fill_null(True)
        remarks += _say_asides(answers.where(told), aside.filter(told), reading)
    answers = answers.where(chosen & aside.is_null())
    rows, scale = answers.rows, None if reading.scale is None else read_scale(reading.scale)
    with answers.sheet.located():
        rating = _numbers(answers)
    if rows["place"].any():
        first = 1 if scale is None else scale[0]
        rating += rows["place"].fill_null(False).cast(pl.Float64) * first
        remarks += [f"jsPsych counts choices from 0; here the first is {first:g}."] * (first != 0)
    cautions = []
    if rating.count():
        scale = scale or guess_scale(rating)
        strays = ~rating.is_between(*scale).fill_null(True)
        cautions = _say_strays(rating.filter(strays), scale)
        rating = rating.set(strays, None)
    fields = rows["field"].drop_nulls().unique(maintain_order=True).to_list()
    return Trials(
        answers.tool, answers.sheet, rating, rows["rater"], fields, scale, remarks, cautions
    )


def warn(cautions: Sequence[str]) -> None:
    """Tell a program that called the public API, which has no place for remarks."""
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)


def _each_rater_once(files: Sequence[Answers], remarks: list[str]) -> list[Answers]:
    """Of several files, one that names no raters is a rater's own. Downloads may overlap."""
    if len(files) == 1:
        return list(files)
    seen: set[tuple[object, ...]] = set()
    kept = []
    for file in files:
        if file.rows["rater"].is_null().all() and not present(file.sheet.table, "n"):
            file = replace(file, rows=file.rows.with_columns(rater=pl.lit(file.sheet.name)))
        given = file.rows.with_columns(trial=file.sheet.table.hash_rows()).drop_nulls("rater")
        given = given.group_by("rater").agg(pl.struct("trial", "answer").hash())
        whole = {(rater, *answers) for rater, answers in given.rows() if len(answers) > 1}
        if again := sorted(str(rater) for rater, *_ in whole & seen):
            remarks.append(
                f"{file.sheet.name} repeats the answers of {some(again)}; they count once."
            )
            file = file.where(~file.rows["rater"].is_in(again).fill_null(False))
        seen |= whole
        kept.append(file)
    return kept


def _asides(answers: Answers, reading: Reading) -> pl.Series:
    """Why each answer is not to be counted, or null: mostly the label of its trial."""
    table, rows = answers.sheet.table, answers.rows
    items = item_columns(table, reading)
    kinds = [*present(table, *_KINDS), *filter(None, [items.get("condition")])]
    labels = [plain(table[name]) for name in kinds] + [plain(rows["label"])]
    names = [plain(table[name]) for name in items.values()]
    reasons = [rows["aside"]]
    for label in labels:
        marked = label.str.contains(_NO_ITEM).fill_null(False)
        reasons += [] if marked.all() else [label.set(~marked, None)]
    numbered = rf"^({PRACTICE}|prac|example)(:|[\s_-]?\d)"
    flags = [name.str.contains(numbered) for name in [*names, plain(rows["field"])]]
    flags += [
        plain(table[name]).is_in(["1", "true", "yes"])
        for name in present(table, "practice", "is_practice", "isPractice")
    ]
    reasons += [flag.replace_strict({True: "practice"}, default=None) for flag in flags]
    if answers.tool != PLAIN and names:
        words = [plain(table[items[use]]) for use in items if use not in ("item", "condition")]
        words = [column for column in words if column.count()] or names
        reasons.append((filled(words) == 0).replace_strict({True: "no item"}, default=None))
    for typed in listed(reading.keep):
        kept = _matching(typed, [*reasons, *labels, *names], "keep")
        # To keep the unfinished is not to keep their practice trials.
        own = [_matching(typed, [reason]) for reason in reasons]
        by_reason = any(match.any() for match in own)
        reasons = [
            r.set(match if by_reason else kept, None) for r, match in zip(reasons, own, strict=True)
        ]
    for typed in listed(reading.skip):
        skipped = _matching(typed, [*labels, *names], "skip")
        reasons.append(skipped.replace_strict({True: typed}, default=None))
    return pl.select(pl.coalesce(pl.lit(r.cast(pl.String)) for r in reasons)).to_series()


def _matching(typed: str, columns: Sequence[pl.Series], keyword: str | None = None) -> pl.Series:
    """The rows in which any of some columns has a value. An option must match some."""
    found = pl.repeat(False, len(columns[0]), eager=True)
    for column in columns:
        found |= plain(column).eq_missing(plain(pl.Series([typed])).fill_null("").item())
    if keyword is not None and not found.any():
        raise InputError(
            f"no trial has the label, condition, item or sentence {typed!r}, "
            f"which was given to {option(keyword)}"
        )
    return found


def _say_asides(answers: Answers, aside: pl.Series, reading: Reading) -> list[str]:
    table = answers.sheet.table
    sentence = item_columns(table, reading).get("sentence")
    rows = answers.rows.with_columns(
        aside=aside, text=pl.lit(None if sentence is None else tidy(table[sentence]), pl.String)
    )
    parts = []
    left = rows.drop_nulls(["aside", "answer"])
    for (reason,), part in left.group_by("aside", maintain_order=True):
        if reason in ("preview", "spam", "unfinished"):
            parts.append(f"{reason} ({counted(part['rater'].n_unique(), 'response')})")
        else:
            texts = part["text"].drop_nulls().head(reason == "no item")
            example = "".join(f", such as to {text[:60]!r}" for text in texts)
            parts.append(f"{reason} ({counted(part.height, 'answer')}{example})")
    return [f"Left out: {some(parts, 10)}."] if parts else []


def _rating_field(
    answers: Answers, counts: pl.Series, reading: Reading
) -> tuple[Answers, pl.Series]:
    """Which of a tool's answers are in the field of ratings, among those that may count."""
    table, wanted = answers.sheet.table, reading.columns.get("rating")
    items = [table[name] for name in item_columns(table, reading).values()]
    if not any(column.count() for column in items):
        raise InputError(
            "the results do not say what was rated; record each trial's sentence, as "
            f'.log("sentence", …) in PCIbex or as its data in jsPsych, or give {option("item_by")}'
        )
    rows = answers.rows.with_columns(item=ids(items)).filter(counts).drop_nulls("answer")
    fields = {str(name): part for (name,), part in rows.group_by("field", maintain_order=True)}
    if not fields:
        raise InputError(
            "no ratings are left without practice, previews and unfinished responses; "
            f"count those with {option('keep', 'preview')} or the like"
        )
    found = [
        name for name, part in fields.items() if is_number(part["answer"]).sum() >= len(part) / 5
    ]
    if wanted is None:
        found = _likeliest({name: fields[name] for name in found}, answers.tool)
    else:
        same = [name for name in fields if fold(name) == fold(wanted)]
        found = same or [name for name in found if wanted.lower() in name.lower()]
        if not same and present(table, wanted):
            found = []
        rated = [fields[name].select("rater", "item").unique() for name in found]
        if len(found) > 1 and pl.concat(rated).is_duplicated().any():
            raise several_fields(found)
    if found:
        return answers, answers.rows["field"].is_in(found).fill_null(False)
    for name in present(table, wanted or "rating"):  # the script's own record of the answer
        own = answers.rows.with_columns(answer=tidy(table[name]), field=pl.lit(name), place=False)
        once = ids([own["rater"], answers.sheet.lines]).is_first_distinct()
        return replace(answers, rows=own), once & own["answer"].is_not_null()
    listing = some(
        [f"{name!r} (such as {part['answer'][0][:40]!r})" for name, part in fields.items()], 10
    )
    lack = "no field has numbers for answers" if wanted is None else f"there is no field {wanted!r}"
    raise InputError(f"{lack}; the fields are {listing}" + (f"; {_EXPORT}" * (wanted is None)))


def _likeliest(fields: Mapping[str, pl.DataFrame], tool: str) -> list[str]:
    """Of some fields of numbers, that of the ratings: not an age, nor a yes or no."""
    found = list(fields)
    for measure, least in (("item", 2), ("answer", 3)):
        found = [name for name in found if fields[name][measure].n_unique() >= least] or found
    if tool == "jsPsych" and len(questions := {name.split()[-1] for name in found}) == 1:
        # One question, under tasks such as "critical" and "filler", is one field.
        alike = [name for name in fields if name.split()[-1] in questions]
        alike = [n for n in alike if n in found or not fields[n]["answer"].is_in(["0", "1"]).all()]
        if pl.concat(fields[name]["item"].unique() for name in alike).is_unique().all():
            return alike
    if len(found) > 1:
        raise several_fields(found)
    return found


def _numbers(answers: Answers) -> pl.Series:
    cells = without_labels(answers.rows["answer"])
    try:
        return numbers(cells.alias("rating"))
    except RowError as error:
        reason = f"the answer {cells[error.row]!r} is not a number; {_EXPORT}"
        raise RowError(error.row, reason) from error


def _say_strays(strays: pl.Series, scale: Scale) -> list[str]:
    if strays.is_empty():
        return []
    values = some([f"{value:g}" for value in strays.unique().sort()])
    return [
        f"Left out {counted(len(strays), 'rating')} off the scale of {scale[0]:g} to {scale[1]:g}: "
        f"{values}. If the scale is wider, give it with {option('scale', 'LOW:HIGH')}."
    ]
