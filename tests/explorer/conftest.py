import io

import lxml.html
import pytest
from models import make_model

import selpref
from selpref.explorer import create_app


class Visitor:
    """A test client whose answers are parsed pages."""

    def __init__(self, model):
        app = create_app(model)
        app.testing = True
        self.client = app.test_client()

    def get(self, path, status=200, **query):
        return Page(
            self.client.get(path, query_string=query or None, follow_redirects=True), status
        )

    def post(self, path, status=200, **data):
        return Page(self.client.post(path, data=data, follow_redirects=True), status)

    def upload(self, content, name="items.csv"):
        """The address of a table that has been sent."""
        content = content.encode() if isinstance(content, str) else content
        return self.client.post("/items", data={"file": (io.BytesIO(content), name)}).location


class Page:
    def __init__(self, response, status):
        self.tree = lxml.html.fromstring(response.text)
        self.text = " ".join(self.tree.text_content().split())
        assert response.status_code == status, self.text

    def all(self, xpath):
        found = self.tree.xpath(xpath)
        return [" ".join((f if isinstance(f, str) else f.text_content()).split()) for f in found]

    def section(self, title, xpath=""):
        return self.all(f"//section[.//h2[starts-with(normalize-space(), '{title}')]]{xpath}")

    @property
    def alert(self):
        return self.all("//*[@role='alert']")[0]


@pytest.fixture(scope="session")
def visit():
    return Visitor


@pytest.fixture(scope="session")
def site(hunt):
    return Visitor(hunt)


@pytest.fixture(scope="session")
def shipped_site(english):
    return Visitor(english)


@pytest.fixture(scope="session")
def german_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("german") / "model"
    return Visitor(selpref.Model(make_model(folder, language="de")))
