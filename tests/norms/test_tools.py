"""Invented results, in the layouts that PCIbex, jsPsych and Qualtrics write."""

import csv
import io
import json

import polars as pl
import pytest

from selpref.errors import InputError
from selpref.norms import Reading, read_norms

ITEMS = [
    ("1", "good", "At noon, the cook peeled the onion."),
    ("1", "bad", "At noon, the cook peeled the stove."),
    ("2", "good", "The maid ironed Tom's shirt."),
    ("2", "bad", "The maid ironed Tom's soup."),
]
GIVEN = {"ann": [7, 1, 6, 2], "bob": [5, 3, 6, 1]}
MEANS = {sentence: mean for (*_, sentence), mean in zip(ITEMS, [6, 2, 6, 1.5], strict=True)}
PRACTICE = "The cat chased the mouse."


def read(*texts, **options):
    files = [(f"file{at}", io.BytesIO(text.encode())) for at, text in enumerate(texts, 1)]
    return read_norms(files, Reading(**options))


def means(norms):
    return dict(norms.items.select("sentence", "rating").rows())


def as_csv(rows):
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


SHARED = ["Results reception time", "MD5 hash of participant's IP address", "Controller name"]
SHARED += ["Order number of item", "Inner element number", "Label", "Latin Square Group"]
PENN = [*SHARED, "PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]


def comments(names, start=1):
    return [f"# {at}. {name}." for at, name in enumerate(names, start)]


def pcibex(scales=("plausibility",), people=GIVEN):
    lines = []
    for time, (person, ratings) in enumerate(people.items()):

        def trial(order, label, events, logged, time=time):
            start = f"{time},onelab,PennController,{order},0,{label},NULL"
            events = ["PennController,0,_Trial_,Start", *events, "PennController,0,_Trial_,End"]
            logged = [cell.replace(",", "%2C") for cell in logged]
            return [",".join([start, event, "99", *logged, "NULL"]) for event in events]

        lines += ["#", "# USER AGENT: Mozilla/5.0 (KHTML, like Gecko)"]
        lines += ["# Columns below this comment are as follows:", *comments([*PENN, "Comments"])]
        lines += trial(0, "about", [f"TextInput,age,Final,{20 + time}"], [])
        lines += comments(["id", "sentence", "Comments"], 13)
        lines += trial(1, "practice", [f"Scale,{scales[0]},Choice,7"], [person, PRACTICE])
        lines += comments(["item", "condition", "sentence", "id", "Comments"], 13)
        for order, (item, rating) in enumerate(zip(ITEMS, ratings, strict=True), 2):
            events = [f"Scale,{name},Choice,{value}" for name in scales for value in (4, rating)]
            events += ["Key,understood,PressedKey,F", f"Selector,q,Selection,{order % 2}"]
            lines += trial(order, "test", events, [*item, person])
    return "\n".join(lines)


def test_pcibex_with_other_columns_for_each_kind_of_trial():
    norms = read(pcibex())
    assert means(norms) == MEANS
    assert norms.items.columns == ["item", "condition", "sentence", "n", "rating", "sd"]
    assert norms.items.row(0)[:4] == (*ITEMS[1], 2)
    assert norms.raters["rater"].to_list() == ["ann", "bob"]
    assert "Left out: practice (2 answers)." in norms.remarks


def test_pcibex_with_no_selection():
    norms = read(pcibex(people=GIVEN | {"cy": ["NA", 2, 6, "NA"]}))
    assert means(norms) == MEANS
    assert norms.items["n"].to_list() == [3, 2, 2, 3]


def test_several_fields_are_listed_and_one_can_be_named():
    text = pcibex(["plausibility", "naturalness"])
    with pytest.raises(InputError, match=r"2 fields.*'plausibility', 'naturalness'.*`rating`"):
        read(text)
    assert means(read(text, columns={"rating": "Naturalness"})) == MEANS
    with pytest.raises(InputError, match="no field 'ease'; the fields are 'plausibility'"):
        read(text, columns={"rating": "ease"})


def test_overlapping_downloads_count_once():
    norms = read(pcibex(people={"ann": GIVEN["ann"]}), pcibex())
    assert (means(norms), set(norms.items["n"])) == (MEANS, {2})


def test_ibex_acceptability_judgments():
    answer = ["Question (NULL if none)", "Answer"]
    answer += ["Whether or not answer was correct (NULL if N/A)", "Time taken to answer"]
    lines = ["# The lines below this comment are in groups of 2."]
    for at, names in enumerate([["Sentence (or sentence MD5)"], answer], 1):
        lines += [f"# Line {at}:"]
        lines += [f"#     Col. {n}: {name}." for n, name in enumerate(SHARED + names, 1)]
    for person, ratings in GIVEN.items():
        for order, (item, condition, sentence) in enumerate(ITEMS):
            start = f"1,{person},AcceptabilityJudgment,{order},0,{condition},{item},"
            lines += [start + sentence.replace(",", "%2C"), f"{start}NULL,{ratings[order]},NULL,9"]
    norms = read("\n".join(lines))
    assert means(norms) == MEANS
    assert norms.items.row(0)[:3] == ITEMS[1]


def page(stimulus, response, plugin="html-button-response", **data):
    return {"trial_type": plugin, "stimulus": stimulus, "response": response, **data}


def jspsych_csv(trials):
    names = list({name: None for trial in trials for name in trial})
    cells = [[trial.get(name, "") for name in names] for trial in trials]
    return as_csv(
        [names, *([c if isinstance(c, str) else json.dumps(c) for c in r] for r in cells)]
    )


def numbered(trials):
    return [{"rt": 500 + at, "trial_index": at} | trial for at, trial in enumerate(trials)]


def likert(ratings):
    def trial(rating, **data):
        return {"trial_type": "survey-likert", "response": {"Q0": rating - 1}, **data}

    trials = [page("<p>Welcome!</p>", 0), trial(7, condition="practice", sentence=PRACTICE)]
    for at, ((item, condition, sentence), rating) in enumerate(zip(ITEMS, ratings, strict=True)):
        data = {"list": 1, "position": at, "item": int(item), "condition": condition}
        trials.append(trial(rating, **data, sentence=sentence, question_order=[0]))
    return numbered([*trials, {"trial_type": "survey-text", "response": {"Q0": "31"}}])


@pytest.mark.parametrize("write", [json.dumps, lambda t: json.dumps(t, indent=1), jspsych_csv])
def test_jspsych_likert_in_a_file_for_each_participant(write):
    norms = read(*(write(likert(ratings)) for ratings in GIVEN.values()))
    assert means(norms) == MEANS
    assert norms.items.columns == ["item", "condition", "sentence", "n", "rating", "sd"]
    assert norms.items.row(0)[:4] == (*ITEMS[1], 2)
    assert (norms.raters["rater"].to_list(), norms.scale) == (["file1", "file2"], (1, 7))


def test_jspsych_runs_in_one_file_are_raters():
    runs = [likert(ratings) for ratings in GIVEN.values()]
    for text in (
        json.dumps(runs),
        "\n".join(map(json.dumps, runs)),
        jspsych_csv(runs[0] + runs[1]),
    ):
        norms = read(text)
        assert (means(norms), norms.raters["rater"].to_list()) == (MEANS, ["file1 #1", "file1 #2"])


def test_jspsych_choices_start_at_the_scales_lower_end():
    norms = read(json.dumps(likert(GIVEN["ann"])), scale="-3:3")
    assert norms.items["rating"].to_list() == [-3, 3, -2, 2]


@pytest.mark.parametrize("with_data", [True, False])
def test_jspsych_buttons_among_instructions_and_questions(with_data):
    def run(ratings):
        trials = [page("<h1>Welcome</h1><p>You will read sentences.</p>", 0)]
        for (_, _, sentence), rating in zip(ITEMS, ratings, strict=True):
            data = {"sentence": sentence} if with_data else {}
            marked = sentence.replace("'", "&#39;").replace("cook", "<b>cook</b>")
            shown = f'<p class="s">{marked}</p><p>How plausible is this?</p>'
            trials += [page("+", None, "html-keyboard-response"), page(shown, rating - 1, **data)]
            trials += [page("Was it noon?", rating % 2, **data)]
        return jspsych_csv(numbered(trials))

    norms = read(*map(run, GIVEN.values()))
    assert (means(norms), set(norms.items["n"])) == (MEANS, {2})


def test_jspsych_sliders_keep_their_values():
    trials = [
        page(f"<p>{sentence}</p>", value, "html-slider-response", slider_start=50)
        for (*_, sentence), value in zip(ITEMS, [99, 0, 100, 4], strict=True)
    ]
    norms = read(json.dumps(trials))
    assert (norms.items["rating"].to_list(), norms.scale) == ([99, 0, 100, 4], (0, 100))


def test_jspsych_questions_named_for_their_sentences():
    answers = {sentence: at for at, (*_, sentence) in enumerate(ITEMS)}
    norms = read(json.dumps([{"trial_type": "survey-likert", "response": answers}]))
    assert means(norms) == {sentence: at + 1 for sentence, at in answers.items()}


def test_jspsych_likert_with_no_data_says_what_to_record():
    trials = [{"trial_type": "survey-likert", "response": {"Q0": at}} for at in range(4)]
    with pytest.raises(InputError, match="do not say what was rated"):
        read(json.dumps(trials))


def test_jspsych_as_a_table_in_memory():
    assert read_norms(pl.DataFrame(likert(GIVEN["ann"])[1:-1])).items["rating"].sum() == 16


def qualtrics(question, choice=str, ids=True):
    columns = [
        ("StartDate", "Start Date", "startDate"),
        ("Status", "Response Type", "status"),
        ("Duration (in seconds)", "Duration (in seconds)", "duration"),
        ("Finished", "Finished", "finished"),
        ("ResponseId", "Response ID", "_recordId"),
        ("Q1", "What is your age?", "QID1_TEXT"),
        ("practice", question.format(PRACTICE), "QID2"),
        *((f"Q3_{n}", question.format(item[2]), f"QID3_{n}") for n, item in enumerate(ITEMS)),
        ("Q4_Page Submit", "Timing - Page Submit", "QID4_PAGE_SUBMIT"),
        ("PROLIFIC_PID", "PROLIFIC_PID", "PROLIFIC_PID"),
    ]
    names, texts, keys = zip(*columns, strict=True)
    rows = [names, texts, *[[json.dumps({"ImportId": key}) for key in keys]] * ids]
    worded = choice is not str
    real, preview = ("IP Address", "Survey Preview") if worded else (0, 1)
    yes, no = ("True", "False") if worded else (1, 0)
    people = [(real, yes, ratings) for ratings in GIVEN.values()]
    people += [(preview, yes, [4] * 4), (real, no, [3])]
    for at, (status, finished, ratings) in enumerate(people):
        answers = [*map(choice, ratings), "", "", ""][:4]
        rows += [
            ["2025-01-01", status, 60, finished, f"R_{at}", 20 + at, choice(7), *answers, 3, at]
        ]
    return as_csv(rows)


def labelled(rating):
    return {1: "1 - very implausible", 7: "Very plausible (7)"}.get(rating, str(rating))


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("choice", [str, labelled])
@pytest.mark.parametrize(
    "question",
    [
        "{}",
        "How plausible is each sentence? - {}",
        "Read this. Then rate it.\n\n{}",
        'Rate this sentence: "{}"',
        "{} - Plausibility",
    ],
)
def test_qualtrics(question, choice, ids):
    norms = read(qualtrics(question, choice, ids))
    assert (means(norms), norms.raters["rater"].to_list()) == (MEANS, ["R_0", "R_1"])
    assert any("preview (1 response), unfinished (1 response)" in r for r in norms.remarks)


def test_qualtrics_unfinished_responses_can_be_kept_without_their_practice():
    assert means(read(qualtrics("{}"), keep="unfinished")) == MEANS | {ITEMS[0][2]: 5}


def test_qualtrics_choices_with_no_number_are_never_passed_over():
    with pytest.raises(InputError, match=r"'Certain' is not a number.*numeric values"):
        read(qualtrics("{}", lambda rating: "Certain" if rating == 7 else rating))


def test_qualtrics_with_the_item_as_embedded_data():
    ids = [json.dumps({"ImportId": key}) for key in ("_recordId", "verb", "role", "noun", "QID1")]
    rows = [
        ["ResponseId", "verb", "role", "noun", "Q1"],
        ["ID", "verb", "role", "noun", "How?"],
        ids,
    ]
    rows += [
        [f"R_{n}", "eat", "patient", noun, n] for n, noun in enumerate(["fig", "fig", "oak"], 1)
    ]
    assert read(as_csv(rows)).items.select("noun", "rating").rows() == [("fig", 1.5), ("oak", 3)]


def test_jspsych_number_keys_among_other_keys():
    pressed = [("Press any key", "enter"), *zip(MEANS, "7162", strict=True), ("Was it noon?", "f")]
    trials = [page(shown, key, "html-keyboard-response") for shown, key in pressed]
    assert read(json.dumps(trials)).items["rating"].to_list() == [7, 1, 6, 2]


def test_jspsych_tasks_with_one_scale_are_one_field():
    tasks = zip(MEANS, ["critical"] * 3 + ["filler"], strict=True)
    trials = [page(sentence, at, task=task) for at, (sentence, task) in enumerate(tasks)]
    norms = read(json.dumps([page(PRACTICE, 6, task="practice"), *trials]))
    assert norms.items["rating"].to_list() == [1, 2, 3, 4]
    assert "Left out: practice (1 answer)." in norms.remarks
