"""`selpref explore`: the local web page."""

import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from selpref.api import load
from selpref.cli import corpus_options, options
from selpref.errors import SelprefError


def explore(
    model: options.Model = None,
    parser: corpus_options.Parser = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, show_default=True, help="0 takes any free port.")
    ] = 8642,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. The page has no login.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name under which the page is reached."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Explore verbs and nouns, score items and design new ones, in your browser."""
    if not (find_spec("flask") and find_spec("waitress")):
        raise SelprefError('the explorer is an extra; install it: pip install "selpref[explore]"')
    import webbrowser

    from selpref.explorer.server import Server

    server = Server(load(model), host=host, port=port, hosts=allow_host or (), parser=parser)
    if not server.private:
        print(f"Anyone who can reach {host} can use this page: it has no login.", file=sys.stderr)
    print(f"The explorer is at {server.url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    if browser:
        webbrowser.open(server.url)
    with suppress(KeyboardInterrupt):
        server.run()
