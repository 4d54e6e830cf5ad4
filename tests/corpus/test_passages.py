import random
import textwrap

import pytest

from selpref.corpus.documents import lines_of
from selpref.corpus.passages import MAX_PASSAGE, passages

PARAGRAPH = (
    "The ferry left Dover at noon. Captain Reyes steered it past the rocks while Anna and Tom "
    "fed the gulls. Nobody saw the storm. It came from the west, and it tore the flag away."
)


def texts(text):
    return [passage.text for passage in passages(lines_of(text))]


@pytest.mark.parametrize("width", [35, 50, 72, 80, 120])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_wrapped_lines_are_one_paragraph(width, end):
    wrapped = textwrap.fill(PARAGRAPH, width).replace("\n", end)
    assert texts(f"A heading{end}{end}{wrapped}{end}{end}{wrapped}") == [
        "A heading",
        *[wrapped] * 2,
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [PARAGRAPH, PARAGRAPH],
        ["Chapter One", PARAGRAPH],
        ["Dogs chase cats.", "Cats chase mice.", "Mice eat cheese."],
        ["want a biscuit", "no", "where did you put the big red ball then", "there", "good"],
    ],
)
def test_other_lines_stay_apart(lines):
    assert texts("\n".join(lines)) == lines


def test_one_overlong_line_does_not_break_a_wrapped_paragraph():
    lines = textwrap.wrap(PARAGRAPH, 35)
    lines[2] += " " + "x" * 200
    assert texts("\n".join(lines)) == ["\n".join(lines)]


def test_a_long_line_is_cut_after_sentences():
    line = " ".join([PARAGRAPH] * 1000)
    found = texts(line)
    assert " ".join(found) == line
    assert all(len(text) <= MAX_PASSAGE and text.endswith(".") for text in found)


@pytest.mark.parametrize("seed", range(5))
def test_offsets_point_into_the_text_and_nothing_is_lost(seed):
    parts = ["word", "End.", " ", " ", "\n", "\r\n", "\n\n", "é", "\t", "x" * 12_000, " " * 70_000]
    weights = [100] * 9 + [1, 0.3]
    text = "".join(random.Random(seed).choices(parts, weights, k=3000))
    found = list(passages(lines_of(text)))
    assert all(text.startswith(passage.text, passage.offset) for passage in found)
    assert "".join("".join(passage.text.split()) for passage in found) == "".join(text.split())
