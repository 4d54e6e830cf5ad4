"""Tables as files to download. In each of them, users' words stay text."""

from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from flask import Response, send_file

from selpref.tables import Dialect, Sheet, write_table


def table_file(table: pl.DataFrame, stem: str, format: str, like: Sheet | None = None) -> Response:
    """A csv or xlsx file, in the manner of the user's own."""
    if like and format == "csv":
        # A download is opened in a spreadsheet, so even the user's own cells are made inert.
        like = replace(like, headings={}, dialect=Dialect(bom=True) if like.cells else like.dialect)
    return _send(_bytes(table, format, like), f"{stem}.{format}")


def archive(tables: Mapping[str, pl.DataFrame], stem: str) -> Response:
    """A zip of CSV files."""
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as files:
        for name, table in tables.items():
            files.writestr(f"{name}.csv", _bytes(table, "csv", None))
    return _send(content.getvalue(), f"{stem}.zip")


def _bytes(table: pl.DataFrame, format: str, like: Sheet | None) -> bytes:
    write_table(table, content := BytesIO(), format=format, like=like)
    return content.getvalue()


def _send(content: bytes, name: str) -> Response:
    printable = "".join(filter(str.isprintable, name))
    return send_file(BytesIO(content), as_attachment=True, download_name=printable)
