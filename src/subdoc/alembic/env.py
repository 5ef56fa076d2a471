"""Run by Alembic: on subdoc's connection, or from the `alembic` command on SUBDOC_DB."""

from contextlib import nullcontext

from alembic import context

from subdoc.alembic import VERSION_TABLE
from subdoc.db.models import Base
from subdoc.db.store import Store, locate

given = context.config.attributes.get("connection")
with nullcontext(given) if given else Store(locate(None)).write() as connection:
    context.configure(
        connection, target_metadata=Base.metadata, version_table=VERSION_TABLE, render_as_batch=True
    )
    context.run_migrations()
