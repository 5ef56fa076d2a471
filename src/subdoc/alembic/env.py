"""Run by Alembic: on subdoc's connection, or from the `alembic` command on SUBDOC_DB."""

from contextlib import nullcontext

from alembic import context

from subdoc.alembic import VERSION_TABLE
from subdoc.db.models import Base
from subdoc.db.schema import create_views, drop_views
from subdoc.db.store import Store, locate

given = context.config.attributes.get("connection")
with nullcontext(given) if given else Store(locate(None)).write() as connection:
    context.configure(
        connection, target_metadata=Base.metadata, version_table=VERSION_TABLE, render_as_batch=True
    )
    # A view would keep its tables from being altered, so migrations never see one.
    if migrating := "destination_rev" in context.get_context().opts:
        drop_views(connection)
    context.run_migrations()
    if migrating:
        create_views(connection)
