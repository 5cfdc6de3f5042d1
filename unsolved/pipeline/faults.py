"""Turn a fault of ours into the failure of one input."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from unsolved.records import UnreadableError, UnsolvedError


@contextmanager
def contained(source: str) -> Iterator[None]:
    """Keep one strange file or record from ending a night's run."""
    try:
        yield
    except UnsolvedError:
        raise
    except MemoryError:
        raise UnreadableError("it needs too much memory (see document_memory)") from None
    except Exception as error:
        logging.getLogger(__name__).debug("%s failed", source, exc_info=True)
        raise UnreadableError(
            f"it hit a fault in unsolved ({type(error).__name__}: {error}); --verbose shows where"
        ) from error
