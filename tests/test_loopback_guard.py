"""The guard is shown made-up events, so that nothing is sent even if it is broken."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "event",
    [
        ("socket.connect", None, ("192.0.2.1", 443)),
        ("socket.sendto", None, ("2001:db8::1", 53, 0, 0)),
        ("socket.getaddrinfo", "archive.invalid", 443, 0, 0, 0),
    ],
)
def test_other_addresses_are_refused(event):
    with pytest.raises(OSError, match="only loopback"):
        sys.audit(*event)


def test_child_processes_are_guarded_too():
    script = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 443))"
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "tests may reach only loopback" in child.stderr
