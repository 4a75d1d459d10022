"""The diagnostics page, and the figures that it asks for as its settings move.

scikit-learn is imported by the first request that needs it, so that the server starts without it.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from flask import Blueprint, current_app, render_template, request
from pydantic import BaseModel, ValidationError

from topics.errors import NewstreeError
from webui.context import listed_spans, opening_span, stored_days

if TYPE_CHECKING:
    from topics.diagnostics.diagnosis import Diagnosis
    from topics.diagnostics.noise import Trial

diagnostics = Blueprint("diagnostics", __name__)

LISTED = 50
COLOURED_CLUSTERS = 5
PROFILE = np.linspace(0, 1, 101)


class Settings(BaseModel):
    """What the address asks for. Whatever it leaves out is as stored, or as suggested."""

    k: int | None = None
    radius: float | None = None
    min_points: int | None = None


@diagnostics.get("/diagnostics")
def page() -> str:
    days = stored_days()
    spans = [span.span for span in listed_spans()]
    span = request.args.get("day") or (opening_span() if spans else None)
    day = days.open(span) if span else None
    return render_template("diagnostics/page.html", day=day, spans=spans, size=int(day.shown.sum()) if day else 0)


@diagnostics.get("/ui/diagnostics/<span>/map")
def day_map(span: str) -> dict[str, Any]:
    found = _diagnosis(span)
    build, rows = found.day.build, found.texts.row[found.mapped].tolist()
    x, y = _rounded(found.places().T)
    return _answer(
        found,
        "map",
        {"mapped": len(rows), "texts": len(found.texts)},
        x=x,
        y=y,
        headlines=[build.headline[row][:140] for row in rows],
        sources=[build.source[row][:60] for row in rows],
    )


@diagnostics.get("/ui/diagnostics/<span>/kmeans")
def kmeans(span: str) -> dict[str, Any]:
    found = _diagnosis(span)
    curve, k = found.elbow(), _k(found)
    group, groups = found.kmeans(k)
    return _answer(
        found,
        "kmeans",
        {"span": span, "k": k, "curve": curve, "groups": groups},
        k=k,
        ks=curve.ks if curve else [],
        wcss=_rounded(curve.wcss) if curve else [],
        suggested=curve and curve.suggested,
        group=group[found.mapped].tolist(),
        names=[" · ".join(one.keywords[:2]) or one.label for one in groups],
    )


@diagnostics.get("/ui/diagnostics/<span>/dbscan")
def dbscan(span: str) -> dict[str, Any]:
    found = _diagnosis(span)
    trial, density = _trial(found), found.texts.density
    lost = trial.noise & ~found.stored.noise & ~found.is_filler
    regained = ~trial.noise & found.stored.noise & ~found.is_filler
    is_stored = (trial.radius, trial.min_points) == (found.stored.radius, found.stored.min_points)
    roles = {"core": trial.core, "border": ~trial.core & ~trial.noise, "noise": trial.noise}
    lists = {"noise": trial.noise & ~found.is_filler} if is_stored else {"lost": lost, "regained": regained}
    share, distance = found.k_distances(trial.min_points)
    shown = {
        "counts": {role: int(density.weights[mask].sum()) for role, mask in roles.items()},
        "clusters": len(trial.sizes),
        "largest": found.largest(trial, COLOURED_CLUSTERS),
        "lists": {name: _listed(found, mask) for name, mask in lists.items()},
        # Rounded up, since a suggested radius is the very distance of the last article that it keeps.
        "radius": f"{math.ceil(round(trial.radius * 1e6, 3)) / 1e6:.6f}".rstrip("0").rstrip("."),
        "min_points": trial.min_points,
        "span": span,
    }
    return _answer(
        found,
        "dbscan",
        shown,
        radius=trial.radius,
        min_points=trial.min_points,
        stored_radius=found.stored.radius,
        share=_rounded(share),
        distance=_rounded(distance),
        role=np.select([lost, *roles.values()], ["lost", *roles], "")[found.mapped].tolist(),
        cluster=np.where(trial.cluster < COLOURED_CLUSTERS, trial.cluster, -1)[found.mapped].tolist(),
    )


@diagnostics.get("/ui/diagnostics/<span>/silhouettes")
def silhouettes(span: str) -> dict[str, Any]:
    found = _diagnosis(span)
    k = _k(found)
    fits = found.fits(k, _trial(found))
    profiles = [
        _rounded(np.quantile(fit.silhouettes, 1 - PROFILE)) if len(fit.silhouettes) else [] for fit in fits.values()
    ]
    return _answer(found, "silhouettes", {"fits": fits, "k": k}, share=_rounded(PROFILE), profiles=profiles)


def _diagnosis(span: str) -> "Diagnosis":
    from topics.diagnostics.diagnosis import Diagnoses

    return current_app.extensions.setdefault("diagnoses", Diagnoses()).of(stored_days().open(span))


def _settings() -> Settings:
    try:
        return Settings.model_validate(request.args.to_dict())
    except ValidationError as error:
        fault = error.errors()[0]
        raise NewstreeError(f"{fault['loc'][0]}: {fault['msg']}") from error


def _k(found: "Diagnosis") -> int:
    if (k := _settings().k) is not None:
        return k
    return curve.suggested if (curve := found.elbow()) else 1


def _trial(found: "Diagnosis") -> "Trial":
    asked = _settings()
    return found.trial(asked.radius, asked.min_points)


def _listed(found: "Diagnosis", mask: np.ndarray) -> dict[str, Any]:
    """How many texts there are, and those with the closest neighbours, which are the likeliest to be missed."""
    texts, build, nearest = np.flatnonzero(mask), found.day.build, found.texts.density.distances[:, 0]
    first = texts[np.argsort(nearest[texts], kind="stable")[:LISTED]]
    articles = [
        {
            "headline": build.headline[row],
            "source": build.source[row],
            "url": url if (url := build.url[row] or "").lower().startswith(("http://", "https://")) else None,
            "nearest": f"{distance:.3f}" if math.isfinite(distance) else "",
        }
        for row, distance in zip(found.texts.row[first].tolist(), nearest[first].tolist(), strict=True)
    ]
    return {"count": len(texts), "articles": articles}


def _answer(found: "Diagnosis", part: str, shown: dict[str, Any], /, **figures: Any) -> dict[str, Any]:
    """`html` is the part's wording, and `state` tells the page whether its parts are still of one day."""
    return {"state": str(found.state), "html": render_template(f"diagnostics/{part}.html", **shown), **figures}


def _rounded(numbers: Any) -> list[Any]:
    return np.asarray(numbers, np.float64).round(4).tolist()
