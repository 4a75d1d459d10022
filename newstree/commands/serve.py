import click

from newstree.options import configured


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a user.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.pass_context
def serve(ctx: click.Context, host: str, port: int) -> None:
    """Serve the explorer and the API until stopped.

    Example: newstree serve --port 8080
    """
    import logging
    import os

    # Requests already run side by side. On busy cores, K-means is many times slower with threads of its own.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    from webui import server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("webui").setLevel(logging.INFO)
    server.serve(configured(ctx.obj), host, port, click.echo)
