"""Keeps a test's child processes on loopback. Python imports it from PYTHONPATH as it starts."""

import loopback_only

loopback_only.install()
