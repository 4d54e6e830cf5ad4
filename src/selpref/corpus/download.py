"""Fetch the default parser's weights, once, into the user's cache."""

import asyncio
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from selpref.errors import ParserError, option

NAME = "en_core_web_sm"
VERSION = "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def default_pipeline() -> Path:
    """The folder of `en_core_web_sm`. PyPI does not have it, so it comes from conda-forge."""
    cache = Path(os.environ.get("SELPREF_CACHE") or user_cache_path("selpref"))
    folder = cache / f"{NAME}-{VERSION}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "download.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
        if not folder.is_dir():
            try:
                with ThreadPoolExecutor(1) as thread:  # a notebook's own event loop may be running
                    thread.submit(asyncio.run, _download(Path(scratch))).result()
            except Exception as error:  # the network's errors share no base class
                reason = str(error).rpartition("Caused by: ")[2]
                raise ParserError(
                    f"could not fetch the parser {NAME} (12 MB) from conda-forge: {reason}. "
                    "Connect to the network once, or name an installed spaCy pipeline with "
                    f"{option('parser')}"
                ) from error
            Path(scratch, "site-packages", NAME, folder.name).rename(folder)
    return folder


async def _download(destination: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    package = f"spacy-model-{NAME} =={VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [package], recursive=False)
    digest = bytes.fromhex(_SHA256)
    urls = [record.url for records in found for record in records if record.sha256 == digest]
    if not urls:
        raise LookupError(f"it has no {package} with the expected checksum")
    await download_and_extract(Client(), urls[0], destination, digest)
