"""Alembic's entry point. `Database` supplies the connection, inside its write transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
