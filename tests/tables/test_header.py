"""The header is the same whether many names are expected, a few, or none."""

import io

import pytest

from selpref.errors import InputError
from selpref.tables import read_table

SHORT = ["verb", "role", "noun"]
LONG = [*SHORT, "item", "condition", "sentence", "word", "agent", "patient", "subject", "object"]
LONG += ["plausible", "implausible"]
ABOVE = "eat,patient,pear\nsip,patient,tea\nread,patient,book\nverb,role,noun\ncut,agent,cook\n"

any_names = pytest.mark.parametrize("expect", [LONG, SHORT, []], ids=["long", "short", "none"])


def read(text, expect, **options):
    return read_table(io.BytesIO(text.encode()), expect=expect, **options)


@any_names
@pytest.mark.parametrize(
    ("title", "header", "body"),
    [
        (
            "",
            "Item,Type,Position",
            "1,plausible,subject\n1,implausible,subject\n2,plausible,object",
        ),
        ("", "Type,Position", "plausible,subject\nimplausible,object"),
        ("", ";Nr;Typ", "1;1;plausible\n2;1;implausible\n3;2;plausible"),
        ("", ",Wort", "0,pear\n1,rope"),
        ("", "Word,Zipf", "word,5.1\npear,3\nrope,4"),
        ("", "agent,verb,patient", "doctor,saw,patient\ncook,cut,onion"),
        ("", "Wer,Wert,", "patient,NA,odd\ncook,5,good\nmaid,6,fine"),
        ("", "Satz", "Well, it ran.\nSo, it fell."),
        ("", "doctor", "police officer\npatient\nnurse"),
        ("Experiment 2;Materials;March;;\n", "Nr;X;Y;Z;Wert", "1;a;b;c;6\n2;d;e;f;6"),
        ("Stimuli; version 3; draft\n\n", "Nr;X;Y;Z;Wert", "1;a;b;c;6,5\n2;d;e;f;6,1\n3;g;h;i;5,9"),
        ("Pilot, May\n", "Nr;Wert", "1;6,5\n2;6,1"),
    ],
)
def test_no_row_of_data_is_a_title_or_the_header(title, header, body, expect):
    sheet, line = read(f"{title}{header}\n{body}\n", expect), title.count("\n") + 1
    mark = sheet.dialect.delimiter
    assert mark.join(sheet.headings.values()) == header
    assert [mark.join(row) for row in sheet.table.rows()] == body.splitlines()
    assert sheet.choices == (f"read the headings in line {line}" if title else None)


@any_names
@pytest.mark.parametrize("text", [ABOVE, "Pilot\n1,eat,6\n2,cut,5\n3,see,4\n"])
def test_data_with_no_header_above_it_is_refused(text, expect):
    with pytest.raises(InputError, match=r"like data.*`header_row"):
        read(text, expect)


def test_one_row_of_data_above_the_header_is_refused():
    with pytest.raises(InputError, match=r"line 2 looks like the header.*`header_row=2`"):
        read("eat,pear\nverb,noun\ncut,rope\n", SHORT)


def test_headings_may_be_numbers():
    text = "word,1990,2000\npear,5,6\nrope,3,4\n"
    assert read(text, []).table.shape == read(text, LONG).table.shape == (2, 3)


@any_names
def test_the_user_names_the_row(expect):
    sheet = read(ABOVE, expect, header_row=4)
    assert sheet.table.to_dicts() == [{"verb": "cut", "role": "agent", "noun": "cook"}]
    assert (sheet.lines.to_list(), sheet.choices) == ([5], None)
    renamed = read(ABOVE, expect, header_row=4, header=["v", "r", "n"])
    assert renamed.table.to_dicts() == [{"v": "cut", "r": "agent", "n": "cook"}]
