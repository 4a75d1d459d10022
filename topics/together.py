"""Why a topic's articles are together."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from topics.clustering.tree import gaps_between
from topics.edits import Edit
from topics.ranking import Topic, Topics


@dataclass(frozen=True)
class Together:
    """`shared` gives each keyword with the number of the `texts` that have it; reprints count once.

    `joined` is the height at which the tree alone has them all in one branch. `edits` moved articles in or out.
    """

    texts: int
    shared: list[tuple[str, int]]
    languages: list[str]
    joined: float
    edits: list[Edit]


def why_together(topics: Topics, topic: Topic) -> Together:
    build, rows = topics.day.build, topics.rows(topic.rank)
    texts = rows[np.diff(build.leaf[rows], prepend=-1) != 0]
    terms = build.terms[texts]
    having = Counter(build.vocabulary[term] for term in terms[terms >= 0].tolist())
    uids = {build.uid[row] for row in topic.rows}
    regrouping = [edit for edit in topics.day.edits if edit.action in ("merge", "split", "move", "rescue")]
    return Together(
        texts=len(texts),
        shared=sorted(((word, having[word]) for word in topic.keywords if having[word] > 1), key=lambda pair: -pair[1]),
        languages=[language for language, _ in Counter(build.language[row] for row in topic.rows).most_common()],
        joined=float(gaps_between(build.gaps, rows).max(initial=0)),
        edits=[edit for edit in regrouping if not uids.isdisjoint(edit.uids)],
    )
