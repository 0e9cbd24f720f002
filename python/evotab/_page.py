"""Links, and the page that ships in the wheel."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from ._words import in_notebook

PAGE = Path(__file__).with_name("page")


def whole(link: str) -> str:
    """With the address of a published page, if EVOTAB_BASE_URL gives one, as on the command line."""
    base = os.environ.get("EVOTAB_BASE_URL")
    return f"{base}#{link}" if base else link


class Handler(SimpleHTTPRequestHandler):
    # Windows may say otherwise of scripts, which a browser then refuses.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        # The site's own file has the headers for every path first, and those give it threads.
        for line in (PAGE / "_headers").read_text().split("\n/")[0].splitlines()[1:]:
            self.send_header(*line.strip().split(": "))
        super().end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@cache
def address() -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(PAGE)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def open_page(link: str, browser: bool, wait: bool | None) -> str:
    url = f"{address()}#{link}"
    if browser:
        webbrowser.open(url)
    is_interactive = hasattr(sys, "ps1") or in_notebook()
    if browser and not is_interactive if wait is None else wait:
        print(f"evotab is at {url}\nCtrl-C stops serving it.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
    return url
