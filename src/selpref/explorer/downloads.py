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
    return _send(content(table, format, like), f"{stem}.{format}")


def archive(tables: Mapping[str, pl.DataFrame], stem: str) -> Response:
    """A zip of CSV files."""
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as files:
        for name, table in tables.items():
            files.writestr(f"{name}.csv", content(table, "csv"))
    return _send(buffer.getvalue(), f"{stem}.zip")


def content(table: pl.DataFrame, format: str, like: Sheet | None = None) -> bytes:
    write_table(table, buffer := BytesIO(), format=format, like=like)
    return buffer.getvalue()


def _send(file: bytes, name: str) -> Response:
    printable = "".join(filter(str.isprintable, name))
    return send_file(BytesIO(file), as_attachment=True, download_name=printable)
