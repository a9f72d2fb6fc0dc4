"""Runs `meridian-tui demo` in a tmux of its own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


def find_binary() -> str:
    """The one that MERIDIAN_BIN names, or else a release build."""
    if named := os.environ.get("MERIDIAN_BIN"):
        return os.path.abspath(shutil.which(named) or sys.exit(f"MERIDIAN_BIN is {named}, which is not a program"))
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    lines = subprocess.run(command, cwd=HERE.parent, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return next(path for line in lines if (path := json.loads(line).get("executable")))


@dataclass(frozen=True)
class Terminal:
    socket: str

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-S", self.socket, "-f", os.devnull, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"tmux {arguments[0]} failed, perhaps because the demo has ended: {done.stderr.strip()}")
        return done.stdout

    def type(self, keys: str) -> None:
        self.tmux("send-keys", "-l", keys)

    def text(self) -> str:
        return self.tmux("capture-pane", "-p")

    def settled(self) -> str:
        """The screen with its colours, once it has stopped changing."""
        last, screen = None, ""
        while screen != last or not screen.strip():
            time.sleep(0.2)
            last, screen = screen, self.tmux("capture-pane", "-e", "-p", "-N")
        return screen


@contextmanager
def demo(binary: str, columns: int, rows: int, theme: str) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as home:
        terminal = Terminal(f"{home}/socket")
        size = ["-x", str(columns), "-y", str(rows)]
        terminal.tmux("new-session", "-d", *size, "-e", f"XDG_CONFIG_HOME={home}", binary, "demo", "--theme", theme)
        try:
            yield terminal
        finally:
            subprocess.run(["tmux", "-S", terminal.socket, "kill-server"], capture_output=True)
