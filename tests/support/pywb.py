"""A real pywb on loopback, from the environment that SUBDOC_TEST_PYWB names."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

_START_SECONDS = 120


@contextmanager
def pywb(*warcs, redirect_to_exact=False):
    """Serve WARC files as one collection, and yield its URL, which has no trailing slash."""
    if not (environment := os.environ.get("SUBDOC_TEST_PYWB")):
        pytest.skip("SUBDOC_TEST_PYWB names no environment with pywb")
    programs = Path(environment, "bin")
    with tempfile.TemporaryDirectory(prefix="pywb-") as name:
        folder = Path(name)
        (folder / "config.yaml").write_text(f"redirect_to_exact: {redirect_to_exact}\n")
        with (folder / "log").open("a") as log:
            options = {"cwd": folder, "stdout": log, "stderr": log}
            for command in ["init", "test"], ["add", "test", *(Path(w).resolve() for w in warcs)]:
                done = subprocess.run([programs / "wb-manager", *command], **options)
                assert done.returncode == 0, (folder / "log").read_text()
            port = _free_port()
            command = [programs / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
            with subprocess.Popen(command, **options) as server:
                try:
                    assert _comes_up(server, port), (folder / "log").read_text()
                    yield f"http://127.0.0.1:{port}/test"
                finally:
                    server.kill()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _comes_up(server, port):
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.05)
    return False
