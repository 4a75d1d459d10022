"""The pictures of a segment report, each with a sentence on how to read it."""

from dataclasses import dataclass
from html import escape

import numpy as np
import plotly.graph_objects as go
from scipy.cluster.hierarchy import dendrogram
from sklearn.decomposition import PCA

from topics.clustering.kmeans import Elbow
from topics.segments.methods import Density, Grouping
from topics.segments.summary import Summary, figure

# Okabe and Ito's colours, which colour-blind readers tell apart, less the yellow that is faint on white.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222")
SYMBOLS = ("circle", "diamond", "square")
GREY = "#8a8f98"
MAX_SEGMENTS = len(COLOURS) * len(SYMBOLS)
MAX_DOTS = 4000
MAX_BRANCHES = 40


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    reading: str
    chart: go.Figure


def colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)] if 0 < number <= MAX_SEGMENTS else GREY


def plots(
    columns: list[str], values: np.ndarray, points: np.ndarray, grouping: Grouping, summary: Summary
) -> list[Plot]:
    names = [escape(column, quote=False) for column in columns]  # Plotly reads tags in any label
    drawn = [_map(names, values, points, summary.numbers)]
    if summary.segments:
        drawn.append(_profiles(names, summary))
    if grouping.elbow:
        drawn.append(_elbow(grouping.elbow))
    if grouping.tree is not None:
        drawn.append(_tree(grouping.tree, len(summary.segments)))
    if grouping.density:
        drawn.append(_k_distance(grouping.density))
    return drawn


def _chart(x_title: str, y_title: str) -> go.Figure:
    return go.Figure().update_layout(
        template="simple_white",
        xaxis_title=x_title,
        yaxis_title=y_title,
        height=380,
        margin={"l": 60, "r": 10, "t": 30, "b": 50},
        font_family="system-ui, sans-serif",
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
    )


def _map(names: list[str], values: np.ndarray, points: np.ndarray, numbers: np.ndarray) -> Plot:
    reading = "Each dot is a row. Segments that stand apart here are distinct; ones that touch are parts of one cloud."
    if len(names) == 1:
        chart, places = _chart(names[0], "Segment"), np.column_stack([values, numbers])
        chart.update_yaxes(dtick=1)
    elif len(names) == 2 or not np.ptp(points, axis=0).any():
        chart, places = _chart(*names[:2]), values
    else:
        flattening = PCA(2, random_state=0)
        chart, places = (
            _chart("First principal component", "Second principal component"),
            flattening.fit_transform(points),
        )
        reading += f" The flat view keeps {flattening.explained_variance_ratio_.sum():.0%} of the variance."
    if len(values) > MAX_DOTS:
        reading += " Large segments are shown by a sample."
    shown = np.minimum(numbers, MAX_SEGMENTS + 1)
    for number in np.unique(shown):
        rows = np.flatnonzero(shown == number)
        dots = max(100, MAX_DOTS * len(rows) // len(values))
        x, y = places[np.random.default_rng(0).permutation(rows)[:dots], :2].T
        name = {0: "Noise", MAX_SEGMENTS + 1: "Smaller segments"}.get(number, f"Segment {number}")
        symbol = SYMBOLS[(number - 1) // len(COLOURS) % len(SYMBOLS)] if number else "x"
        marker = {"color": colour(number), "symbol": symbol, "size": 6, "opacity": 0.7}
        chart.add_scatter(x=x, y=y, name=name, mode="markers", marker=marker)
    return Plot("The rows", reading, chart)


def _profiles(names: list[str], summary: Summary) -> Plot:
    chart = _chart("", "Standard deviations from the mean").update_xaxes(type="category").update_yaxes(zeroline=True)
    for number, profile in enumerate(summary.profiles[:MAX_SEGMENTS], 1):
        chart.add_bar(x=names, y=profile.round(2), name=f"Segment {number}", marker_color=colour(number))
    reading = "A bar above zero means that the segment's mean is higher than that of the whole table."
    return Plot("What sets each segment apart", reading, chart)


def _elbow(curve: Elbow) -> Plot:
    chart = _chart("Segments (K)", "Within-cluster sum of squares").update_xaxes(dtick=1)
    chart.add_scatter(x=curve.ks, y=curve.wcss, mode="lines+markers", line_color=COLOURS[0])
    chart.add_vline(
        curve.suggested, line_dash="dash", opacity=1, line_width=1, annotation_text=f"K = {curve.suggested}"
    )
    reading = (
        "More K-means segments always fit closer. The suggested K is where the gain levels off; "
        "a curve with no bend means that the table has no natural number of segments."
    )
    return Plot("The elbow", reading, chart)


def _tree(tree: np.ndarray, segments: int) -> Plot:
    links = dendrogram(tree, p=MAX_BRANCHES, truncate_mode="lastp", no_plot=True)
    x, y = ([value for link in links[axis] for value in (*link, None)] for axis in ("icoord", "dcoord"))
    chart = _chart("Branches", "Distance at which they join").update_xaxes(showticklabels=False, ticks="")
    chart.add_scatter(x=x, y=y, mode="lines", line_color=COLOURS[0], hoverinfo="y")
    if segments > 1:
        cut = np.append(0, tree[:, 2])[-segments:][:2].mean()
        chart.add_hline(cut, line_dash="dash", opacity=1, line_width=1, annotation_text=f"{segments} segments")
    reading = "The top of the tree. Each branch that the dashed line crosses is a segment; long ones are well apart."
    return Plot("The dendrogram", reading, chart)


def _k_distance(density: Density) -> Plot:
    ranks = np.unique(np.linspace(0, len(density.distances) - 1, MAX_DOTS).astype(int))
    chart = _chart("Rows, from crowded to isolated", f"Radius that holds {density.min_points} rows")
    chart.add_scatter(x=ranks + 1, y=density.distances[ranks], mode="lines", line_color=COLOURS[0])
    label = {"text": f"radius {figure(density.radius)}"}
    chart.add_hline(
        density.radius, line_dash="dash", opacity=1, line_width=1, annotation=label, annotation_position="top left"
    )
    reading = (
        "Rows under the dashed line are core points. The others are noise unless a core point is within the radius. "
        "A good radius lies just above the bend."
    )
    return Plot("The k-distance curve", reading, chart)
