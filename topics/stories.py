"""Follow stories from one day to the next, and from one build of a day to the next."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from topics.build import Build
from topics.growing import Grown
from topics.profiles import Profiles, matches


@dataclass(frozen=True, eq=False)
class Followed:
    """`profiles` are those of the day's news. `merged` maps each story that has ended to the one that took it in."""

    build: Build
    profiles: Profiles
    merged: dict[str, str]


def follow(grown: Grown, past: Profiles | None = None, running: Collection[str] = ()) -> Followed:
    """Give every article its story. `running` are the ids from this day's last build that other days have too.

    A group keeps a running story that most of its articles were in. Otherwise it joins the story of another day that
    it is most like, or else keeps the id that it had, or else starts a story. When a story splits, its id goes with
    the larger part.
    """
    build, group = grown.build, grown.group.tolist()
    had: dict[int, str] = {}
    heir: dict[str, int] = {}
    for (number, story_id), _ in Counter(zip(group, build.story, strict=True)).most_common():
        if story_id and (heir.setdefault(story_id, number) == number or story_id in running):
            had.setdefault(number, story_id)
    alike = matches(grown.profiles, past, grown.means, build.settings["method"]) if past else {}
    founder = {group[row]: row for row in np.argsort(-build.seniority).tolist()}
    ids = []
    for number in range(len(founder)):
        own = had.get(number, "")
        ids.append((own if own in running else alike.get(number, own)) or _new_id(build, founder[number]))
    return Followed(
        replace(build, story=[ids[number] for number in group]),
        replace(grown.profiles, story=np.array(ids))[grown.profiles.size > 0],
        {story_id: ids[heir[story_id]] for story_id in heir.keys() - ids - set(running)},
    )


def _new_id(build: Build, row: int) -> str:
    # The story that the founder is leaving may itself be named after it.
    return "s-" + hashlib.blake2b(f"{build.uid[row]} {build.story[row]}".encode(), digest_size=8).hexdigest()
