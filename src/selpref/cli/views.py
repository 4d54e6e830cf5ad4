"""Results with too many columns for a terminal, laid out for a reader."""

import re
import sys
from pathlib import Path

import polars as pl

from selpref.scorers.components import COMPONENTS
from selpref.tables import add_columns


def for_reader(format: str | None, output: Path | None) -> bool:
    """Whether a result is to be drawn as a table, not handed to a program."""
    return format == "table" or (format is None and output is None and sys.stdout.isatty())


def evidence(explained: pl.DataFrame) -> pl.DataFrame:
    """One explained triple, as a line for each piece of evidence."""
    row = explained.row(0, named=True)
    lines = {}
    if row["fit"] is not None:
        band = "" if row["low"] is None else f" (error band {row['low']:.2f} to {row['high']:.2f})"
        shares = {name[5:]: row[name] for name in row if name.startswith("from_")}
        lines["fit"] = f"{row['fit']:.2f}{band}"
        lines["  the middle of the scale"] = f"{row['fit'] - sum(shares.values()):5.2f}"
        for name, share in shares.items():
            if round(share, 2):
                lines[f"  {COMPONENTS.get(name, name)}"] = f"{share:+.2f}"
    lines |= {
        "times seen": row["count"],
        "nearest nouns seen there": row["nearest"],
        "note": row["note"],
    }
    said = [(label, str(value)) for label, value in lines.items() if value is not None]
    return pl.DataFrame(
        said, [f"{row['noun']} as {row['role']} of {row['verb']}", " "], orient="row"
    )


def readings(items: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """Scored sentences with each fit, and any one event in a column: "eat: agent cow (6.1), …"."""
    from selpref.items.sentences import EVENT

    ours = scored[:, items.width :].rename(lambda name: re.sub(r"^selpref_|_\d+$", "", name))
    prefixes = (n.removesuffix("oblique_fit") for n in ours.columns if n.endswith("oblique_fit"))
    kept = [prefix + name for prefix in prefixes for name in ("fit", "weakest_word")]
    kept += ["condition_difference"]
    shown = ours.select(name for name in kept if name in ours)
    if "voice" in ours:
        parts = [
            pl.format(
                "{} {}{}",
                "preposition" if role == "oblique" else pl.lit(role),
                role,
                pl.format(" ({})", pl.col(f"{role}_fit").round(2)).fill_null(""),
            )
            for role in EVENT[1:]
            if role != "preposition"
        ]
        nouns = pl.concat_str(parts, separator=", ", ignore_nulls=True)
        shown = shown.hstack(ours.select(reading=pl.format("{}: {}", "verb", nouns)))
    return add_columns(items, shown.with_columns(ours["note"]))


def by_use(bias: pl.DataFrame) -> pl.DataFrame:
    """A row for each verb and use."""
    from selpref.lexicon.bias import USES

    rows = []
    for verb in bias.iter_rows(named=True):
        rows.append((verb["verb"], "all uses", verb["count"], None, verb["note"]))
        used = sorted(filter(verb.get, USES), key=lambda use: -verb[use])
        rows += [("", u.replace("_", " "), verb[f"{u}_count"], verb[u], None) for u in used]
    names = ["verb", "use", "count", "share", "note"]
    return pl.DataFrame(rows, names, orient="row", infer_schema_length=None)
