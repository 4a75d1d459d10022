"""The explorer's page, and the parts of it that its script asks for again as the view changes."""

import math
from functools import partial
from typing import Any

import orjson
from flask import Blueprint, Response, render_template, request

from topics.cut import Cut
from topics.errors import NewstreeError
from topics.export import export
from topics.store import runs
from webui.context import listed_spans, stored_days
from webui.explorer import publishing
from webui.explorer.address import Address
from webui.explorer.layout import Layout, lay_out
from webui.explorer.listing import desks, listing
from webui.explorer.narrowing import facets
from webui.explorer.picture import Picture, usual_colour
from webui.explorer.shortlist import TABS, themes
from webui.explorer.view import View

blueprint = Blueprint("explorer", __name__)
PARTS = ("summary", "notices", "grains", "trail", "tabs", "list", "desks")
DESKS, ANGLES = 8, 0.7
LEAST_EXTENT, USUAL_EXTENT, MOST_EXTENT = 100, 640, 4000


@blueprint.get("/")
def index() -> str:
    spans = listed_spans()
    if not spans:
        with stored_days().database.read() as connection:
            return render_template("explorer/welcome.html", runs=runs.recent(connection, 1))
    view = View()
    context = _context(view, None if view.cut.kmeans else _layout(view))
    return render_template("explorer/index.html", spans=spans, facets=facets(view.day), **context)


@blueprint.get("/ui/view")
def parts() -> Response:
    """`extent` is the picture's height in pixels. `frame=TOP,BOTTOM` zooms to those fractions of it."""
    view = View()
    layout = None if view.cut.kmeans else _layout(view)
    if layout and "frame" in request.args:
        ends = layout.reframed(*_frame())
        view.address = view.address.but(zoom=ends and ":".join(view.day.build.uid[row] for row in ends))
        layout = _layout(view)
    context = _context(view, layout)
    answer = {
        "address": str(view.address),
        "day": view.span,
        "height": view.topics.height,
        "topics": len(view.topics),
        "kmeans": view.cut.kmeans,
        "editable": view.editable,
        "tree": context["picture"] and context["picture"].drawing(),
        "parts": {part: render_template(f"explorer/{part}.html", **context) for part in PARTS},
    }
    return Response(orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY), mimetype="application/json")


@blueprint.get("/ui/download")
def download() -> Response:
    """The whole cut, exactly as `newstree export` gives it."""
    view = View(public=True)
    data = orjson.dumps(export(view.day.cut(view.cut))) + b"\n"
    disposition = {"Content-Disposition": f'attachment; filename="newstree-{view.span}.json"'}
    return Response(data, mimetype="application/json", headers=disposition)


def _layout(view: View) -> Layout | None:
    extent = min(max(request.args.get("extent", USUAL_EXTENT, int), LEAST_EXTENT), MOST_EXTENT)
    return lay_out(view.day, view.cut.keep_noise, view.narrowing, view.tab, view.address["zoom"], extent)


def _frame() -> tuple[float, float]:
    try:
        top, bottom = sorted(map(float, request.args["frame"].split(",")))
        if not math.isfinite(top + bottom):
            raise ValueError
    except ValueError:
        raise NewstreeError("a frame is two numbers, such as 0.25,0.75") from None
    return top, bottom


def _grains(view: View) -> list[tuple[str, Address, bool]]:
    """Ready-made cuts, each with its address and whether it is the one in view."""
    cuts = {
        "Themes": themes(view.day),
        "Stories": Cut(),
        "Angles": Cut(height=round(view.day.build.suggested * ANGLES, 2)),
        "Desks": Cut(kmeans=view.cut.kmeans or DESKS),
    }
    address = view.address.but(page=None, topic=None, whole=None)
    return [(name, address.at(cut), cut == view.cut) for name, cut in cuts.items()]


def _context(view: View, layout: Layout | None) -> dict[str, Any]:
    picture = Picture(view, layout) if layout else None
    with stored_days().database.read() as connection:
        stale = runs.staleness(connection, view.config)
        standing = publishing.standing(connection, view)
    return listing(view) | {
        "view": view,
        "address": view.address,
        "layout": layout,
        "picture": picture,
        "colour": picture.colour if picture else partial(usual_colour, view),
        "tabs": TABS,
        "grains": _grains(view),
        "desks": desks(view) if view.cut.kmeans else [],
        "stale": stale,
        "standing": standing,
    }
