import io

import polars as pl
import pytest

import selpref

ITEMS = "item,condition,verb,patient\n" + "".join(
    f"{item},{condition},shoot,{noun}\n"
    for item in range(1, 5)
    for condition, noun in [("good", "deer"), ("bad", "forest")]
)
SENTENCES = "item,sentence\n1a,A b.\n1b,A c.\n2a,D e.\n2b,D f.\n"


def test_the_lists_are_the_librarys_and_follow_the_form(site):
    page = site.get(site.upload(ITEMS, view="/lists"))
    assert page.section("Trials in 2 lists", "//td") == ["good", "2", "2", "bad", "2", "2"]
    fields = {"seed": "5", "max_run": "1"}
    expected = selpref.lists(pl.read_csv(ITEMS.encode(), infer_schema=False), seed=5, max_run=1)
    expected = expected.cast(pl.String)
    for label in ("As one xlsx", "As one CSV"):
        assert site.download(page, label, fields).equals(expected)
    files = site.download(page, "Download the lists", fields)
    assert files["list_2"].equals(expected.filter(list="2"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("f.txt", b"Well, it rose.\nIt set.\n"), ("f.csv", b'sentence\n"Well, it rose."\nIt set.\n')],
)
def test_fillers_are_typed_or_sent_and_a_file_can_be_unticked(site, name, content):
    page = site.get(site.upload(SENTENCES, view="/lists"))
    fields = {"fillers_file": (io.BytesIO(content), name), "typed_fillers": "One, two.\n\n"}
    page = site.press(page, "Deal", fields)

    def fillers(**fields):
        rows = site.download(page, "As one CSV", fields).filter(list="1", condition="filler")
        return sorted(rows["sentence"])

    assert fillers() == ["It set.", "One, two.", "Well, it rose."]
    assert fillers(fillers="") == ["One, two."]


def test_lists_that_cannot_be_balanced_say_so(site):
    page = site.get(site.upload(SENTENCES + "3a,G h.\n3b,G i.\n", view="/lists"))
    assert "cannot be balanced" in page.all("//*[@class='notice']")[0]


@pytest.mark.parametrize("fields", [{"max_run": "0"}, {"max_run": "1.5"}])
def test_a_bad_limit_is_named_as_the_page_names_it(site, fields):
    page = site.get(site.upload(ITEMS, view="/lists"), 400, **fields)
    assert page.alert.startswith("“Longest run” is")


def test_marks_come_along_from_the_items_view(site):
    address = site.upload("v,x,y\nshoot,deer,forest\ntrack,lion,rifle\n")
    page = site.press(site.get(address, use=["verb", "patient", "patient"]), "Deal into lists")
    dealt = site.download(page, "As one CSV", {"unshuffled": "on"})
    assert dealt["word"].to_list() == ["deer", "rifle", "forest", "lion"]


def test_regions_are_joined(site):
    address = site.upload("a,b,c\nHe ate,pie,tin\nShe read,it,us\n", view="/lists")
    page = site.get(address, use=["sentence", "version", "version"], unshuffled="on")
    assert site.download(page, "As one CSV")["sentence"][0] == "He ate pie"


def test_designed_items_go_on_to_get_fillers(shipped_site):
    site = shipped_site
    page = site.press(site.get("/design", items="drink wear", seed=2), "Add fillers")
    dealt = site.download(page, "As one CSV", {"typed_fillers": "The sun rose."})
    assert sorted(dealt.filter(list="1")["condition"]) == ["filler", "implausible", "plausible"]


def test_typed_fillers_go_in_the_marked_column_up_to_a_limit(site):
    address = site.upload(SENTENCES.replace("sentence", "Satz"), view="/lists")
    page = site.get(address, use=["item", "sentence"], typed_fillers="Es regnet.")
    assert site.download(page, "As one CSV")["Satz"].to_list().count("Es regnet.") == 2
    assert "as files" in site.post(address, 400, typed_fillers="It set.\n" * 20_000).alert
