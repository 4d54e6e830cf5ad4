"""Derive the tables that the `framenet` scorer reads from FrameNet 1.7, as NLTK distributes it.

FrameNet marks each frame element's span and grammatical function. The default parser adds the
span's head word and the verb's voice.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from lxml import etree

from selpref.arguments import extract_arguments
from selpref.parsing.tokens import text_tokens
from selpref.store.writer import Draft

LEVEL = 19
_NS = "{http://framenet.icsi.berkeley.edu}"
_SPANS = {
    "annotation": pl.Int64,
    "verb": pl.String,
    "frame": pl.String,
    "text": pl.String,
    "target": pl.Int64,
    "element": pl.String,
    "first": pl.Int64,
    "last": pl.Int64,
    "function": pl.String,
    "phrase": pl.String,
}


def add_framenet(draft: Draft, nltk_data: Path) -> None:
    """Add `framenet_senses` and `framenet_roles`."""
    folder = Path(nltk_data) / "corpora" / "framenet_v17"
    units = _verb_units(folder)
    spans = _spans(folder, units)
    texts = spans["text"].unique().sort()
    tokens = text_tokens(texts.to_list())
    documents = (spans["text"].cast(pl.Enum(texts)).to_physical() + 1).cast(pl.String)
    roles = (
        fillers(spans.with_columns(document=documents), tokens)
        .group_by("verb", "frame", "element", "slot", "head", "kind")
        .agg(count=pl.len().cast(pl.Int64))
    )
    annotated = spans.group_by("verb", "frame").agg(count=pl.col("annotation").n_unique())
    senses = (
        units.select("verb", "frame")
        .unique()
        .join(annotated, on=["verb", "frame"], how="left")
        .with_columns(pl.col("count").fill_null(0).cast(pl.Int64))
    )
    draft.put_table("framenet_senses", senses.sort(senses.columns), level=LEVEL)
    draft.put_table("framenet_roles", roles.sort(roles.columns), level=LEVEL)


def fillers(spans: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """Give each span its logical `slot`, and the lemma (`head`) and `kind` of its head word."""
    arguments = extract_arguments(tokens)
    tokens = tokens.with_row_index("row").with_columns(pl.col("row").cast(pl.Int64))
    governor = pl.col("start").gather(
        pl.col("row") - pl.when(pl.col("head") > 0).then(pl.col("token") - pl.col("head"))
    )
    words = tokens.select("document", "row", "start", "lemma", "upos", governor=governor)
    voices = arguments.select(row="occurrence", passive=pl.col("voice") == "passive").unique("row")
    targets = words.join(voices, on="row").select(
        "document", "passive", target="start", occurrence="row"
    )
    parsed = arguments.select("occurrence", row="filler", parsed="slot").unique(
        ["occurrence", "row"], keep="first", maintain_order=True
    )

    def inside(column: str) -> pl.Expr:
        return pl.col(column).is_between("first", "last").fill_null(False)

    # The head is a word whose own head is outside the span: the first noun, if there are several.
    upos, phrase, function = pl.col("upos"), pl.col("phrase"), pl.col("function")
    nominal = upos.is_in(["NOUN", "PROPN", "PRON"])
    heads = (
        spans.drop("text")
        .with_row_index("span")
        .join(words, on="document")
        .filter(inside("start"))
        .sort("span", "start")
        .with_columns(opener=pl.col("lemma").first().over("span"))
        .filter(~inside("governor"))
        .sort("span", ~nominal, "start")
        .unique("span", keep="first", maintain_order=True)
        .join(targets, on=["document", "target"], how="left")
        .join(parsed, on=["occurrence", "row"], how="left")
    )
    passive = pl.col("passive").fill_null(False)
    slot = (
        # FrameNet calls the first of two objects the object, and the second a dependent.
        pl.when(pl.col("parsed") == "iobj")
        .then(pl.lit("iobj"))
        .when((pl.col("parsed") == "obj") & (phrase == "NP") & (function == "Dep"))
        .then(pl.lit("obj"))
        .when((function == "Obj") | (function.is_in(["Ext", "Head"]) & passive))
        .then(pl.lit("obj"))
        .when((function == "Ext") | (passive & (phrase == "PP") & (pl.col("opener") == "by")))
        .then(pl.lit("subj"))
        .when(phrase == "PP")
        .then("pp:" + pl.col("opener"))
        .otherwise(pl.lit("comp"))
    )
    kinds = {"NOUN": "common", "PROPN": "name", "PRON": "pronoun"}
    noun = nominal & phrase.is_in(["NP", "N", "PP", "Poss"])
    return heads.select(
        "verb",
        "frame",
        "element",
        slot=slot,
        head=pl.when(noun).then("lemma"),
        kind=pl.when(noun).then(upos.replace(kinds)).otherwise(pl.lit("other")),
    )


def _verb_units(folder: Path) -> pl.DataFrame:
    """The lexical units that are verbs. `give (it) up [surrender].v` is the verb `give_up`."""
    units = [
        (unit.get("ID"), "_".join(name.lower().split()), unit.get("frameName"))
        for unit in etree.parse(folder / "luIndex.xml").iter(f"{_NS}lu")
        if unit.get("name").endswith(".v") and unit.get("status") != "Problem"
        if (name := re.sub(r"\(.*?\)|\[.*?\]|_", " ", unit.get("name")[:-2]))
    ]
    return pl.DataFrame(units, schema=["unit", "verb", "frame"], orient="row")


def _spans(folder: Path, units: pl.DataFrame) -> pl.DataFrame:
    """A row for each expressed frame element. A unit's file has its full-text sentences too."""
    rows = [
        (int(annotation.get("ID")), verb, frame, sentence.findtext(f"{_NS}text"), *span)
        for unit, verb, frame in units.iter_rows()
        for sentence in etree.parse(folder / "lu" / f"lu{unit}.xml").iter(f"{_NS}sentence")
        for annotation in sentence.iter(f"{_NS}annotationSet")
        for span in _elements(annotation)
    ]
    return pl.DataFrame(rows, schema=_SPANS, orient="row").unique(maintain_order=True)


def _elements(annotation: etree._Element) -> Iterator[tuple]:
    layers = {
        layer.get("name"): {
            (int(label.get("start")), int(label.get("end"))): label.get("name")
            for label in layer
            if label.get("start") and label.get("end")
        }
        for layer in annotation
        if layer.get("rank") == "1" and layer.get("name") in ("Target", "FE", "GF", "PT")
    }
    if layers.get("Target"):
        for span, element in layers.get("FE", {}).items():
            function, phrase = (layers.get(name, {}).get(span) for name in ("GF", "PT"))
            if function:
                yield min(layers["Target"])[0], element, *span, function, phrase
