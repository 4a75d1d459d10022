"""Writing a file that another program may be reading."""

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the whole new one. An old file's permissions stay; a new one follows the umask."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device such as /dev/stdout must not be replaced
        return
    target = path.resolve()
    # Not tempfile, whose files only their owner can read: the CMS often runs as another user.
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
