"""A disk that can be filled, so that the machine's own never is."""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager

SPARE = 1024 * 1024  # bytes that are left to be filled, once it has shrunk


class Disk:
    """A tmpfs over `folder`. Without the right to mount one, that stays a plain folder."""

    def __init__(self, folder):
        self.folder, self.filler = folder, folder / "filler"

    def __enter__(self):
        self.folder.mkdir(exist_ok=True)
        owner = self.folder.parent.stat()
        options = f"mode=711,uid={owner.st_uid},gid={owner.st_gid}"
        self.mounted = self._mount("-t", "tmpfs", "-o", options, "tmpfs")
        return self

    def __exit__(self, *error):
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)
            self.mounted = False

    @contextmanager
    def full(self):
        assert self.mounted, "it would be the machine's own disk"
        size = shutil.disk_usage(self.folder).total
        # It cannot shrink below what it holds, which may have grown since it was measured.
        assert any(self._resize(shutil.disk_usage(self.folder).used + SPARE) for _ in range(100))
        try:
            self.top_up()
            yield
        finally:
            self.filler.unlink()
            assert self._resize(size)

    def top_up(self):
        """Take whatever room there is, such as a deleted file has left."""
        with self.filler.open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(SPARE))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def _resize(self, size):
        return self._mount("-o", f"remount,size={size}")

    def _mount(self, *arguments):
        if not shutil.which("mount") or os.geteuid():
            return False
        return not subprocess.run(
            ["mount", *arguments, self.folder], capture_output=True
        ).returncode
