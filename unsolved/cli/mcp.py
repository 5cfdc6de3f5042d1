"""`unsolved mcp`."""

from __future__ import annotations

from importlib.util import find_spec

from unsolved.cli.options import Db
from unsolved.records import UsageError
from unsolved.settings import load_settings
from unsolved.store.db.connection import transaction


def mcp(db: Db = None) -> None:
    """Serve the problems to an agent, read-only, by the Model Context Protocol on stdio."""
    if not find_spec("mcp"):
        raise UsageError("this needs the mcp package: pip install '.[mcp]'")
    settings = load_settings(db=db)
    with transaction(settings):
        pass  # so that a missing store is an error now, and not at an agent's first call
    from unsolved.mcp_server import server

    server(settings).run()
