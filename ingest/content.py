"""The bytes of a file or a download, and the text in them."""

import gzip
import io
import zlib
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ingest.limits import MAX_FILE_BYTES, UnreadableError, too_large, unpacked_limit


class Content:
    """Bytes of any origin, unpacked if gzipped. `suffix` is the name's ending, such as `.csv`, less any `.gz`."""

    def __init__(self, data: bytes, name: str = "") -> None:
        self.data = unpacked(data)
        self.suffix = Path(name.lower().removesuffix(".gz")).suffix
        if not self.data or self.data.isspace():
            raise UnreadableError("it is empty")

    @cached_property
    def encoding(self) -> str | None:
        """None for bytes that are not text."""
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        return chardet.detect(self.data, encoding_era=era, max_bytes=len(self.data), prefer_superset=True)["encoding"]

    @cached_property
    def fault(self) -> str | None:
        """Why the whole cannot be trusted as text. One damaged byte of UTF-8 would turn all the rest to gibberish."""
        if self.encoding is None:
            return "it is not text, nor a workbook or a gzipped file"
        if self.data.isascii() or self.encoding.lower().startswith("utf"):
            return None
        text = self.data.decode(errors="replace")
        if not 0 < 3 * text.count("\ufffd") < len(text) - len(text.encode("ascii", "ignore")):
            return None
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        return f"it is UTF-8 text, but line {line} has a byte that is not"

    def start(self) -> str:
        """Enough to tell the format by, even of damaged text."""
        text = self.data[:200_000].decode(self.encoding or "ascii", "replace")
        return text.lstrip("\ufeff \t\r\n")

    def lines(self) -> io.TextIOWrapper:
        if self.fault:
            raise UnreadableError(self.fault)
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors="replace", newline="")

    def text(self) -> str:
        return self.lines().read()


def unpacked(data: bytes, limit: int | None = None) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return read_up_to(gzip.GzipFile(fileobj=io.BytesIO(data)), limit or unpacked_limit(len(data)), "unpacked, it")
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"its gzip packing is damaged or cut short ({error})") from error


def read_up_to(stream: BinaryIO | gzip.GzipFile, limit: int = MAX_FILE_BYTES, what: str = "it") -> bytes:
    gathered = io.BytesIO()
    while chunk := stream.read(1 << 20):
        gathered.write(chunk)
        if gathered.tell() > limit:
            raise too_large(what, limit)
    return gathered.getvalue()


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large("it", MAX_FILE_BYTES)
        with path.open("rb") as stream:
            return read_up_to(stream)
    except FileNotFoundError:
        raise UnreadableError("no such file or folder") from None
    except OSError as error:
        raise UnreadableError(f"it cannot be opened: {error.strerror}") from error
