"""Our lists, run in the real jsPsych, and its results read back."""

import io
import json
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean
from threading import Thread

import polars as pl
import pytest

import selpref

PACKAGES = {"jspsych": "8.3.0", "@jspsych/plugin-survey-likert": "2.2.0"}
MODULES = Path(__file__).with_name("node_modules")
ITEMS = [
    (1, "plausible", "The baker sliced the loaf."),
    (1, "implausible", "The baker sliced the harp."),
    (2, "plausible", "Zoë's uncle, a sailor, drank the brandy."),
    (2, "implausible", "Zoë's uncle, a sailor, drank the gravel."),
    (3, "plausible", 'The child said "hello" to the nurse.'),
    (3, "implausible", 'The child said "hello" to the fog.'),
    (4, "plausible", "The pilot landed the plane."),
    (4, "implausible", "The pilot landed the cheek."),
]
FILLERS = ["The sun rose.", "It was late."]
PARTICIPANTS = 4
STUDY = """<!doctype html>
<meta charset="utf-8">
<link rel="stylesheet" href="jspsych/css/jspsych.css">
<script src="jspsych/dist/index.browser.js"></script>
<script src="@jspsych/plugin-survey-likert/dist/index.browser.js"></script>
<script type="module">
  const asked = new URLSearchParams(location.search);
  const rows = await (await fetch(`list_${asked.get("list")}.json`)).json();
  const jsPsych = initJsPsych({on_finish: () => (window.results = jsPsych.data.get())});
  jsPsych.data.addProperties({subject_id: asked.get("participant")});
  const own = (name) => jsPsych.timelineVariable(name);
  const labels = [..."1234567"];
  const trial = {
    type: jsPsychSurveyLikert,
    questions: () => [
      {prompt: jsPsych.evaluateTimelineVariable("sentence"), labels, required: true},
    ],
    data: {item: own("item"), condition: own("condition"), sentence: own("sentence")},
  };
  jsPsych.run([{timeline: [trial], timeline_variables: rows}]);
</script>
"""


def installed(name):
    manifest = MODULES / name / "package.json"
    return manifest.exists() and json.loads(manifest.read_text("utf-8"))["version"]


@pytest.fixture
def study(browser, lacking, tmp_path):
    """A folder with jsPsych and a rating study, and the address that it is served at."""
    if any(installed(name) != version for name, version in PACKAGES.items()):
        npm = shutil.which("npm") or lacking("there is no npm on PATH, to install jsPsych with")
        quietly = ["--no-save", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
        pinned = [f"{name}@{version}" for name, version in PACKAGES.items()]
        subprocess.run([npm, "install", "--prefix", MODULES.parent, *quietly, *pinned], check=True)
    folder = tmp_path / "study"
    for name in PACKAGES:
        shutil.copytree(MODULES / name, folder / name)
    (folder / "index.html").write_text(STUDY, "utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def opinion(participant, row):
    """A rating that differs by condition, item and participant, and reaches both ends."""
    if row["condition"] == "filler":
        return 3 + participant % 3
    step = (int(row["item"]) + participant) % 3
    return 7 - step if row["condition"] == "plausible" else 1 + step


def test_lists_run_in_jspsych_and_its_results_give_the_means(browser, study, run, tmp_path):
    folder, url = study
    items = pl.DataFrame(ITEMS, ["item", "condition", "sentence"], orient="row")
    lists = selpref.lists(items, fillers=FILLERS, max_run=1, seed=3).partition_by("list")
    for number, rows in enumerate(lists):
        rows.write_json(folder / f"list_{number}.json")

    given, faults = {}, []
    page = browser.new_page()
    page.on("request", lambda sent: sent.url.startswith((url, "data:")) or faults.append(sent))
    page.on("pageerror", lambda error: faults.append(error))
    for participant in range(PARTICIPANTS):
        number = participant % len(lists)
        page.goto(f"{url}?list={number}&participant=p{participant}")
        for row in lists[number].iter_rows(named=True):
            page.get_by_text(row["sentence"], exact=True).wait_for()
            rating = opinion(participant, row)
            page.get_by_label(str(rating), exact=True).check()
            page.get_by_role("button", name="Continue").click()
            key = (str(row["item"]), row["condition"], row["sentence"])
            given.setdefault(key, []).append(rating)
        page.wait_for_function("window.results")
        for format in ("csv", "json"):
            saved = page.evaluate(f"window.results.{format}()")
            (tmp_path / f"p{participant}.{format}").write_bytes(saved.encode())
    page.close()
    assert faults == []
    assert sorted(map(len, given.values())) == [2] * len(ITEMS) + [4] * len(FILLERS)

    for format in ("csv", "json"):
        result = run("ratings", *sorted(tmp_path.glob(f"p*.{format}")))
        assert result.status == 0, result.err
        assert "by 4 raters, on a scale of 1 to 7. From jsPsych" in result.err
        norms = pl.read_csv(io.StringIO(result.out), schema_overrides={"item": pl.String})
        read = norms.select("item", "condition", "sentence", "n", "rating").rows()
        assert {row[:3]: row[3:] for row in read} == {
            key: (len(ratings), pytest.approx(mean(ratings))) for key, ratings in given.items()
        }
