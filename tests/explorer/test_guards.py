import io
import socket
import zipfile

import pytest

from selpref.explorer import create_app
from selpref.explorer.state import MAX_UPLOAD

SCRIPT = "\"'><script>alert(1)</script>{{7*7}}"


@pytest.mark.parametrize("path", ["/", "/verb?q=shoot", "/static/explorer.css", "/nowhere"])
@pytest.mark.parametrize("host", ["other.test", "localhost.other.test:8642"])
def test_another_host_name_is_told_nothing(site, path, host):
    response = site.client.get(path, headers={"Host": host})
    assert (response.status_code, response.mimetype) == (400, "text/plain")


def test_a_host_name_can_be_allowed(hunt):
    client = create_app(hunt, hosts=["lab.test"]).test_client()
    assert client.get("/", headers={"Host": "lab.test:8642"}).status_code == 200


@pytest.mark.parametrize("path", ["/items", "/text", "/lists/a", "/ratings/a"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 303),
    ],
)
def test_only_the_page_itself_may_post(site, path, headers, status):
    assert site.client.post(path, data={"example": ""}, headers=headers).status_code == status


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("image", 403), ("iframe", 403)])
def test_another_site_may_link_but_not_embed(site, use, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
    assert site.client.get("/verb?q=shoot", headers=headers).status_code == status


def test_a_large_upload_is_refused_with_the_limit(site):
    assert "up to 20 MB" in site.get("/items").text
    file = (io.BytesIO(b"x" * MAX_UPLOAD), "big.csv")
    assert "up to 20 MB" in site.post("/items", 413, file=file).alert


def test_no_path_in_a_request_is_read(site, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("verb,role,noun\nshoot,agent,classified\n", "utf-8")
    assert "classified" not in site.get(site.upload("a,b\n1,2\n", str(secret))).text
    site.post("/items", 400, file=str(secret))
    site.get("/text", 410, kept=str(secret))
    site.get("/static/../app.py", 404)
    page = site.client.get("/design", query_string={"items": str(secret), "words": str(secret)})
    assert "classified" not in page.text


def test_users_words_stay_text_in_every_view(site):
    cell = SCRIPT.replace('"', "")
    table = f"item,condition,verb,patient,{cell}\n1,{cell},shoot,deer,{cell}\n1,b,shoot,{cell},\n"
    rated = f"rater,item,condition,rating\n{cell},1,{cell},7\n{cell},1,b,1\n"
    pages = [
        site.get("/search", 404, q=SCRIPT),
        site.get("/verb", 404, q="shoot", versus=SCRIPT),
        site.get("/triple", 404, verb=SCRIPT, role="agent", noun=SCRIPT, given_patient=SCRIPT),
        site.get("/triple", 400, verb="shoot", role=SCRIPT, noun="deer"),
        site.get(site.upload(table, cell)),
        site.get(site.upload(table, cell, "/lists")),
        site.get(site.upload(rated, cell, "/ratings")),
        site.get(site.upload(table), ratings=site.upload(rated, cell, "/ratings").split("/")[-1]),
        site.get("/design", 400, items=SCRIPT, template=SCRIPT, words=SCRIPT),
        site.get("/text", text=f"The hunter shot {SCRIPT}."),
    ]
    for page in pages:
        assert page.all("//script") == [""]  # our own, which has only an address
        assert "<script>alert(1)</script>{{7*7}}" in page.text


def test_a_formula_stays_text_in_downloads(site):
    address = site.upload("item,condition,verb,patient,=A1\n1,=1+1,shoot,deer,\n1,b,shoot,lion,\n")
    header, first, _ = site.client.get(f"{address}/scored.csv").text.splitlines()
    assert ",'=A1," in header
    assert first.startswith("1,'=1+1,")
    book = zipfile.ZipFile(io.BytesIO(site.client.get(f"{address}/scored.xlsx").data))
    content = b"".join(map(book.read, book.namelist()))
    assert b">=1+1<" in content
    assert b"<f>" not in content
    report = zipfile.ZipFile(io.BytesIO(site.client.get(f"{address}/check.zip").data))
    assert b"\n1,'=1+1," in report.read("rows.csv")


def test_a_port_in_use_gets_a_message(run, hunt):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("explore", "--model", hunt.store.path, "--port", taken.getsockname()[1])
    assert result.status == 1
    assert "another --port" in result.err
