"""Whether an arrival is a new article, a repeat or a correction."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from topics.article import Article, Filed
from topics.text.words import STOP_WORDS, words

SAME_WORDS = 0.5
SAME_BODY = 0.8
NEXT_EDITION = timedelta(hours=20)
MOST_CANDIDATES = 3
_LINK = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*?)(?::80|:443)?(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?", re.I | re.S)
_TRACKING = re.compile(
    r"(?:utm_\w*|at_\w+|ns_\w+|mc_\w+|\w*clid|igshid|ito|ocid|cmpid|cmp|smid|smtyp|mod|ref|ref_src|rss|spm|xtor|_ga"
    r"|partner|emc|ftag|feedtype|feedname|traffic_source|guccounter)(?:=|$)",
    re.IGNORECASE,
)


class Keys(NamedTuple):
    """Digests of an arrival's canonical link, of its source and id, and of all that it says; 0 for what it lacks."""

    link: int
    id: int
    wording: int


def canonical(url: str) -> str:
    """A link less its scheme, www, tracking parameters, anchor and last slash."""
    host, path, query, anchor = (part or "" for part in _LINK.fullmatch(url.strip()).groups())  # type: ignore[union-attr]
    kept = sorted(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    route = anchor if anchor.startswith(("/", "!")) else ""
    return f"{host.lower()}{path.rstrip('/')}?{'&'.join(kept)}#{route}"


def keys_of(arrivals: Sequence[Article]) -> list[Keys]:
    """With no link or id, nothing says that two equal rows of one file are one article, so each is numbered."""
    found = [_keys(article) for article in arrivals]
    repeats: Counter[int] = Counter()
    for row, keys in enumerate(found):
        if not (keys.link or keys.id):
            found[row] = keys._replace(wording=_digest(f"{keys.wording} {repeats[keys.wording]}"))
            repeats[keys.wording] += 1
    return found


def _keys(article: Article) -> Keys:
    link = canonical(article.url) if article.url else ""
    # A URN is unique everywhere, and a wire's withdrawal may name another source than its item did.
    issuer = "" if (article.id or "").lower().startswith(("urn:", "tag:")) else article.source
    own_id = f"{issuer}\n{article.id}" if article.id else ""
    # A feed may stamp each item with the time of the request, so the date tells apart only what has nothing else.
    date = "" if link or own_id else article.published_at
    state = (article.source, date, article.version, article.embargo_until, article.withdrawn)
    wording = "\n".join((link, own_id, *map(str, state), article.title, article.body))
    return Keys(_digest(f"link {link}") if link else 0, _digest(f"id {own_id}") if own_id else 0, _digest(wording))


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


@dataclass
class Register:
    """Files arrivals among the articles in `filed`, which `known` lists by key, and notes what must be stored."""

    now: datetime
    known: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    filed: dict[str, Filed] = field(default_factory=dict)
    added: set[str] = field(default_factory=set)
    revised: set[str] = field(default_factory=set)
    new_keys: list[tuple[int, str]] = field(default_factory=list)

    def admit(self, arrivals: Sequence[Article], keys: Sequence[Keys] | None = None) -> None:
        """`arrivals` are one reading of one source."""
        keys = keys or keys_of(arrivals)
        titles = {(key, a.title) for a, own in zip(arrivals, keys, strict=True) for key in own[:2] if a.version is None}
        crowded = {key for key, count in Counter(key for key, _ in titles).items() if count > 2}
        here: set[str] = set()
        for article, own in zip(arrivals, keys, strict=True):
            if self.known.get(own.wording):
                here.update(self.known[own.wording])
                continue
            if uid := self._match(article, own, crowded, here):
                old = self.filed[uid]
                if (revision := _revised(old.article, article)) != old.article:
                    self.filed[uid] = replace(old, article=revision)
                    self.revised.add(uid)
            else:
                uid = f"a-{own.wording % 2**64:016x}"
                self.filed[uid] = Filed(uid, article, self.now)
                self.added.add(uid)
            here.add(uid)
            for key in own:
                # Past a few articles a key is no identity, and there is no need to list the rest under it.
                if key and uid not in self.known[key] and len(self.known[key]) <= MOST_CANDIDATES:
                    self.known[key].append(uid)
                    self.new_keys.append((key, uid))

    def _match(self, article: Article, keys: Keys, crowded: set[int], here: set[str]) -> str | None:
        by_link, by_id = self.known.get(keys.link, []), self.known.get(keys.id, [])
        if by_id and (article.withdrawn or article.version is not None or self.filed[by_id[-1]].article.withdrawn):
            return next((uid for uid in by_id if uid in by_link), by_id[-1])  # a wire's ids are to be trusted
        if article.withdrawn:
            return by_link[-1] if by_link else None
        for key, uids in ((keys.link, by_link), (keys.id, by_id)):
            for uid in reversed(uids):
                stored, both = self.filed[uid].article, uid in by_link and uid in by_id
                relinked = key == keys.id and bool(stored.url and article.url) and not both
                if key in crowded or len(uids) > 2 or (relinked and uid in here):
                    same = stored.title == article.title and not _plainly_differ(stored, article, vouched=False)
                else:
                    same = not _plainly_differ(stored, article, vouched=both and uid not in here)
                if same:
                    return uid
        return None


def _plainly_differ(stored: Article, arrival: Article, *, vouched: bool) -> bool:
    """`vouched` means that link and id agree, which lets a headline be rewritten whole."""
    bodies = _overlap(stored.body, arrival.body)
    retitled = stored.title != arrival.title
    if stored.published_at and arrival.published_at and abs(stored.published_at - arrival.published_at) > NEXT_EDITION:
        # The daily forecast has one address and much the same words each day.
        return retitled if bodies is None else bodies < (SAME_BODY if retitled else SAME_WORDS)
    titles = _overlap(stored.title, arrival.title)
    if (stored.title and not retitled) or (titles or 0) > SAME_WORDS or (bodies or 0) >= SAME_BODY:
        return False
    if vouched:
        return not titles and bodies is not None and bodies < 1 - SAME_BODY
    return (titles or 0) + (bodies or 0) <= SAME_BODY


def _overlap(one: str, other: str) -> float | None:
    """The share of the shorter text's words that the other has, or None if either has none."""
    ones, others = (set(words(text[:2000].lower())) - STOP_WORDS for text in (one, other))
    return len(ones & others) / min(len(ones), len(others)) if ones and others else None


def _revised(stored: Article, arrival: Article) -> Article:
    """What the article is once this arrival is taken into account. An older version changes nothing."""
    newer = (arrival.version or 0) - (stored.version or 0)
    if arrival.withdrawn:
        stale = newer < 0 and arrival.version is not None
        return stored if stale else replace(stored, withdrawn=True, version=arrival.version or stored.version)
    if newer < 0 or (stored.withdrawn and not (newer and stored.version is not None)):
        return stored
    if not newer:
        if arrival.source != stored.source:  # another feed's teaser of the same page
            return replace(stored, body=max(stored.body, arrival.body, key=len))
        if stored.published_at and arrival.published_at and arrival.published_at < stored.published_at:
            return stored
    return replace(
        arrival,
        title=arrival.title or stored.title,
        body=stored.body if not newer and stored.body.startswith(arrival.body.rstrip(".… ")) else arrival.body,
        id=arrival.id or stored.id,
        url=stored.url if stored.url and canonical(stored.url) == canonical(arrival.url or stored.url) else arrival.url,
        published_at=arrival.published_at or stored.published_at,
        embargo_until=arrival.embargo_until or (None if newer else stored.embargo_until),
    )
