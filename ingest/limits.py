"""How much one source may hold. docs/sources.md states the same figures."""

from topics.errors import NewstreeError

MAX_FILE_BYTES = 1_000_000_000
MAX_DOWNLOAD_BYTES = 50_000_000
MAX_ARTICLE_CHARACTERS = 1_000_000
MAX_PAGE_CHARACTERS = 10_000_000
MAX_LABEL_CHARACTERS = 2_000
MAX_HTML_DEPTH = 2_000
MAX_CELLS = 50_000_000
MAX_REDIRECTS = 10
MAX_PAGES = 100
MAX_LISTED_FEEDS = 5_000

# Real news packs about 3 to 10 times, so a far higher ratio gives a bomb away long before it is unpacked.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 50_000_000


class UnreadableError(NewstreeError):
    """A source, or one item of it, cannot be read. The message gives the cause; the caller knows the place."""


def unpacked_limit(packed_bytes: int) -> int:
    return min(MAX_FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, packed_bytes * MAX_PACKING_RATIO))


def too_large(what: str, limit: int) -> UnreadableError:
    return UnreadableError(f"{what} is larger than the limit of {limit / 1e6:,.0f} MB")
