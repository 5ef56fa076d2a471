"""Refuses any connection or name lookup that would leave this machine."""

import ipaddress
import sys


class LeftLoopback(OSError):
    pass


def is_loopback(host):
    name = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name in (None, "localhost")


def check(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
        host = address[0] if isinstance(address, tuple) else None  # A Unix socket has none.
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host):
        raise LeftLoopback(f"tests may reach only loopback, not {host}")


def install():
    sys.addaudithook(check)
