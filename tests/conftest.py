import os
import uuid
from pathlib import Path

import pytest

from tests.support.guard import loopback_only

loopback_only.install()
os.environ["PYTHONPATH"] = str(Path(loopback_only.__file__).parent)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Each child would compile the source anew.
# A proxy on loopback would carry requests past the guard.
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("SUBDOC_DB", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def sqlite(tmp_path):
    return str(tmp_path / "test.db")


@pytest.fixture
def postgres():
    """The URL of a new, empty database on the server that SUBDOC_TEST_POSTGRES names."""
    server = os.environ.get("SUBDOC_TEST_POSTGRES")
    if not server:
        pytest.skip("SUBDOC_TEST_POSTGRES names no PostgreSQL server")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """Where a new database can be made, on each backend in turn."""
    return request.getfixturevalue(request.param)
