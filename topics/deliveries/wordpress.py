"""An edition's leading topics as WordPress drafts, which stay Newstree's only until an editor touches them."""

import hashlib
import html
import secrets
from dataclasses import replace
from typing import Any

from topics.config import Delivery
from topics.deliveries.content import Content
from topics.deliveries.posts import Post, Posts
from topics.store import drafts
from topics.store.database import Database
from topics.store.drafts import Draft

MOST_LISTED = 50


def send(database: Database, place: Delivery, place_id: str, content: Content) -> list[int]:
    """Gives the ids of the posts that an editor has taken over and that still name an article which must go."""
    span, topics = content.export["day"], content.export["topics"]
    with database.read() as connection:
        known = drafts.of_span(connection, place_id, span)
    desk, heirs = _Desk(database, Posts(place), place_id, content.unseen), _heirs(topics, known)
    for draft in known:
        # A draft whose topic has left the edition stays, but it too must lose what is taken back.
        if draft not in heirs.values() and not content.unseen.isdisjoint(draft.uids):
            desk.write(draft, _without(draft, content.unseen))
    for topic in topics:
        draft = heirs.get(topic["id"]) or Draft(mark=f"newstree-{secrets.token_hex(8)}", span=span)
        originals = [article for article in topic["articles"] if not article["copy_of"]]
        wanted = replace(
            draft,
            story_id=topic["story_id"],
            uids=[article["uid"] for article in topic["articles"]],
            title=topic["label"],
            renamed=topic["id"] in content.renamed,
            listed=[{key: one[key] for key in ("uid", "title", "url", "source")} for one in originals[:MOST_LISTED]],
        )
        desk.write(draft, wanted)
    return desk.notes


def _heirs(topics: list[dict[str, Any]], known: list[Draft]) -> dict[str, Draft]:
    """The draft of each topic that has one. Shared articles decide, since ids change with the cut."""
    claims = []
    for topic in topics:
        uids = {article["uid"] for article in topic["articles"]}
        for draft in known:
            shared = len(uids.intersection(draft.uids))
            if shared and (draft.story_id == topic["story_id"] or 2 * shared > min(len(uids), len(draft.uids))):
                claims.append((shared / len(uids.union(draft.uids)), topic["id"], draft))
    heirs: dict[str, Draft] = {}
    for _, topic_id, draft in sorted(claims, key=lambda claim: -claim[0]):
        if topic_id not in heirs and draft not in heirs.values():
            heirs[topic_id] = draft
    return heirs


def _without(draft: Draft, unseen: set[str]) -> Draft:
    listed = [article for article in draft.listed if article["uid"] not in unseen]
    # Any label but an editor's may have come from an article that is gone.
    title = draft.title if draft.renamed or not listed else listed[0]["title"]
    return replace(draft, uids=[uid for uid in draft.uids if uid not in unseen], title=title, listed=listed)


class _Desk:
    def __init__(self, database: Database, posts: Posts, place_id: str, unseen: set[str]) -> None:
        self.database, self.posts, self.place_id, self.unseen = database, posts, place_id, unseen
        self.notes: list[int] = []

    def write(self, draft: Draft, wanted: Draft) -> None:
        title, body = _text(wanted.title), _markup(wanted)
        wording = _wording(title, body)
        if wording == draft.written and not draft.sending:
            self._save(wanted)
            return
        post = self.posts.get(draft.post_id) if draft.post_id else draft.sending and self.posts.find(draft.mark)
        if post and not _is_untouched(post, draft):
            self._leave(draft, post)
        elif draft.post_id and not post:
            return  # an editor has deleted it, and would not want it back
        elif not wanted.listed:
            if post:
                self.posts.delete(post["id"])
            with self.database.write() as connection:
                drafts.forget(connection, draft)
        else:
            found = {"post_id": post["id"], "stamp": _stamp(post)} if post else {}
            # Until the answer is in, the post may hold the articles of either wording.
            listed = list({article["uid"]: article for article in draft.listed + wanted.listed}.values())
            uids = sorted({*draft.uids, *wanted.uids})
            self._save(replace(wanted, **found, listed=listed, uids=uids, sending=wording))
            post = self.posts.write(found.get("post_id"), title, body)
            self._save(replace(wanted, post_id=post["id"], stamp=_stamp(post), written=wording, sending=None))

    def _leave(self, draft: Draft, post: Post) -> None:
        self._save(replace(draft, post_id=post["id"]))
        gone = [article for article in draft.listed if article["uid"] in self.unseen]
        if "content" in post:
            text = html.unescape(post["title"]["raw"] + post["content"]["raw"])
            gone = [one for one in gone if any(one[key] and one[key] in text for key in ("title", "url"))]
        if gone and post["status"] != "trash":
            self.notes.append(post["id"])

    def _save(self, draft: Draft) -> None:
        with self.database.write() as connection:
            drafts.save(connection, self.place_id, draft)


def _is_untouched(post: Post, draft: Draft) -> bool:
    if post["status"] != "draft":
        return False
    return _stamp(post) == draft.stamp or _wording(post["title"]["raw"], post["content"]["raw"]) == draft.sending


def _stamp(post: Post) -> str:
    return _wording(post["title"]["raw"], f"{post['content']['raw']}\n{post.get('modified')}")


def _wording(title: str, body: str) -> str:
    # WordPress respells entities as it saves.
    return hashlib.sha256(html.unescape(f"{title.strip()}\n{body}").encode()).hexdigest()


def _markup(draft: Draft) -> str:
    items = []
    for article in draft.listed:
        item = _text(article["title"] or article["url"] or article["uid"])
        if article["url"]:
            item = f'<a href="{_text(article["url"], quote=True)}">{item}</a>'
        item += f" ({_text(article['source'])})" if article["source"] else ""
        items.append(f"<!-- wp:list-item -->\n<li>{item}</li>\n<!-- /wp:list-item -->")
    start = f'<!-- wp:list {{"className":"{draft.mark}"}} -->\n<ul class="{draft.mark}">'
    return start + "\n\n".join(items) + "</ul>\n<!-- /wp:list -->"


def _text(text: str, *, quote: bool = False) -> str:
    """A title is HTML too, and square brackets would run as a shortcode."""
    return html.escape(text, quote).replace("[", "&#91;").replace("]", "&#93;")
