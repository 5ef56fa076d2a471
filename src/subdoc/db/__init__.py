"""The SQL store: models, writes, queries and leases."""
