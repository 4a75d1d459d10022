"""The pages that editors read and edit the day in."""

from flask import Flask

from webui.explorer import briefing, caching, editing, pages, publishing, reading, wording


def install(app: Flask) -> None:
    app.jinja_env.filters.update(wording.FILTERS)
    caching.install(app)
    for module in (pages, reading, briefing, editing, publishing):
        app.register_blueprint(module.blueprint)
