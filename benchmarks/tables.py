"""Time reading and writing users' tables, against bare Polars in the same run.

python benchmarks/tables.py [ROWS]
"""

import io
import sys
import time

import numpy as np
import polars as pl

from selpref.tables import read_table, write_table


def seconds(work, *arguments, **options):
    """The CPU time of a call, and its result."""
    start = time.process_time()
    result = work(*arguments, **options)
    return time.process_time() - start, result


def main(rows=1_000_000):
    rng = np.random.default_rng(0)
    words = pl.Series([f"word{number}" for number in range(20_000)])
    table = pl.DataFrame(
        {name: words.gather(rng.integers(len(words), size=rows)) for name in ("verb", "noun")}
    ).with_columns(role=pl.lit("patient"), rating=rng.uniform(1, 7, rows).round(2))
    plain = table.write_csv()
    files = {
        "plain": plain,
        "quoted, as R writes": table.write_csv(quote_style="non_numeric"),
        "title, semicolons, CRLF": "Pilot\r\n"
        + table.write_csv(separator=";", decimal_comma=True, line_terminator="\r\n"),
        "a line break in a cell": plain + 'eat,"two\nlines",patient,1\n',
    }
    bare_read, text = seconds(pl.read_csv, plain.encode(), infer_schema=False)
    bare_write, _ = seconds(text.write_csv, io.BytesIO())
    for name, content in files.items():
        read, sheet = seconds(read_table, io.BytesIO(content.encode()))
        write, _ = seconds(write_table, sheet.table, io.BytesIO(), like=sheet)
        print(
            f"{name}, {rows:,} rows: read {read:.2f} s ({read / bare_read:.1f}× Polars), "
            f"write {write:.2f} s ({write / bare_write:.1f}×)"
        )
    write, _ = seconds(write_table, table.head(rows // 20), book := io.BytesIO(), format="xlsx")
    read, _ = seconds(read_table, io.BytesIO(book.getvalue()))
    print(f"xlsx, {rows // 20:,} rows: read {read:.2f} s, write {write:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
