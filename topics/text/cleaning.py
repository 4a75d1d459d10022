"""An article's headline and opening, less what its source puts on everything."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix

from topics.article import Article
from topics.text.words import telling_words

OPENING = 1000
WINDOWS = (1200, 8000)  # the wider one is read only where boilerplate took up much of the narrower
MAX_HEADLINE = 300
LABEL_LENGTH = 120
WITNESSES = 12
SIGN_OFF = (18, 80)  # its least and greatest length
SIGN_OFF_WITNESSES = 5
SHORTEST_BOILERPLATE = 12  # a shorter piece is most often an abbreviation's

_SENTENCE = re.compile(r"[^.!?。！？\n]{1,200}(?:[.!?。！？]+[\"'”’)]*)?\s*")
_SUFFIX = re.compile(r"(.*\S)(?:\s+[-|–—·•»/:]{1,2}\s+|\s*[|｜]\s*|(?<=[\u3400-\u9fff])[_－—-]+)(\S.{0,45})")
_SLUG = re.compile(r"^(?:(?:UPDATE|WRAPUP|CORRECTED|REFILE|RPT|BRIEF|BREAKING|URGENT)(?: \d+)? ?[-:] ?)+")
_BYLINE = re.compile(r"^(?:By|BY) [A-Z][\w.'-]+(?: (?:and )?[A-Z][\w.'-]+,?){1,5}?\s*(?:\n|\||(?=[A-Z]{3,}))\s*")
_DATELINE = re.compile(
    r"^[\w ,./'-]{0,60}\([A-Z][\w .-]{1,20}\) ?[-–—]+ ?|^.{0,24}?(?:日电|日讯|[网报社]讯)\s*(?:[(（][^)）]{0,30}[)）])?"
)
_LINK = re.compile(r"https?://\S+")
_PART_OF_A_WORD = re.compile(r"[A-Za-z]{1,30}$")
_NOT_LETTERS = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Text:
    headline: str
    opening: str

    @property
    def label(self) -> str:
        """The headline, or the first words of an article that has none."""
        if self.headline:
            return self.headline
        line = re.split(r"(?<=[。！？\n])|(?<=\w\w\w[.!?])\s", self.opening)[0].strip() or self.opening.strip()
        return (line if len(line) <= LABEL_LENGTH else line[:LABEL_LENGTH].rsplit(" ", 1)[0] + "…") or "…"


def clean(articles: Sequence[Article]) -> list[Text]:
    """What is boilerplate is learnt from the articles themselves, so no list of sites is needed."""
    headlines = _headlines(articles)
    openings = [""] * len(articles)
    pending = list(range(len(articles)))
    for window in WINDOWS:
        sentences = {row: _SENTENCE.findall(articles[row].body, 0, window) for row in pending}
        boilerplate = _boilerplate(sentences, articles, headlines)
        behind: dict[str, list[int]] = defaultdict(list)
        for row in pending:
            openings[row] = "".join([sentence for sentence in sentences[row] if sentence.strip() not in boilerplate])
            if openings[row] and (banner := sentences[row][0].strip()) in boilerplate:
                behind[banner].append(row)
        for rows in behind.values():  # a banner with no full stop ends in the middle of a piece
            if len({openings[row] for row in rows}) > 1:
                rest = _shared_start([openings[row] for row in rows])
                for row in rows if rest > SHORTEST_BOILERPLATE else ():
                    openings[row] = openings[row][rest:]
        pending = [row for row in pending if len(articles[row].body) > window and len(openings[row]) < OPENING * 0.7]
    _cut_sign_offs(openings, articles)
    return [
        Text(headline, _trimmed(opening, article.title) or ("" if headline else article.body[:OPENING]))
        for article, headline, opening in zip(articles, headlines, openings, strict=True)
    ]


def _cut_sign_offs(openings: list[str], articles: Sequence[Article]) -> None:
    """A feed's "Read the full story at …" follows a teaser that has no full stop, so it is no sentence of its own."""
    endings: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, (opening, article) in enumerate(zip(openings, articles, strict=True)):
        endings[article.source, opening[-SIGN_OFF[0] :]].append(row)
    for (source, _), rows in endings.items():
        if not source or len(distinct := {openings[row] for row in rows}) < SIGN_OFF_WITNESSES:
            continue
        if (length := _shared_start([opening[::-1] for opening in distinct])) <= SIGN_OFF[1]:
            for row in rows:
                openings[row] = openings[row][: len(openings[row]) - length]


def _shared_start(texts: list[str]) -> int:
    """How many characters all the texts begin with, stopping short of a word that they may end differently."""
    return len(_PART_OF_A_WORD.sub("", commonprefix(texts)))  # noqa: RUF071 - characters are meant


def _headlines(articles: Sequence[Article]) -> list[str]:
    """Titles less wire slugs, and less a last part that names the source or that it puts on many titles."""
    titles = [" ".join(article.title[:MAX_HEADLINE].split()) for article in articles]
    for _ in range(2):  # "Headline | Section | Site"
        parts = [_SUFFIX.fullmatch(title) for title in titles]
        uses = Counter(suffix for _, suffix in {part.groups() for part in parts if part})
        for row, (article, part) in enumerate(zip(articles, parts, strict=True)):
            if part and (_names_source(part[2], article) or (uses[part[2]] > 2 and len(part[1]) > len(part[2]))):
                titles[row] = part[1]
    return [_SLUG.sub("", title) or title for title in titles]


def _names_source(suffix: str, article: Article) -> bool:
    name, source = (_NOT_LETTERS.sub("", text.lower()).removeprefix("the") for text in (suffix, article.source))
    host = "".join((article.url or "").lower().split("/")[2:3]).replace(".", "")
    return len(name) > 1 and (name in source or name in host or (len(source) > 2 and name.startswith(source)))


def _boilerplate(sentences: dict[int, list[str]], articles: Sequence[Article], headlines: list[str]) -> set[str]:
    """Sentences that stand under headlines with little in common. One that reports share is no boilerplate."""
    holders: dict[str, list[int]] = defaultdict(list)
    for row, own in sentences.items():
        for sentence in set(map(str.strip, own)):
            if len(sentence) > SHORTEST_BOILERPLATE:
                holders[sentence].append(row)

    @cache
    def gist(row: int) -> set[str]:
        return telling_words(headlines[row] or articles[row].body[-200:])

    def is_stranger(row: int, first: int, sentence: str) -> bool:
        """A word in common may be chance, if the sentence has as little to do with the headline."""
        own = gist(row)
        shared = len(own & gist(first))
        return 10 * shared <= len(own) or (shared == 1 and len(own) > 3 and len(own & telling_words(sentence)) < 2)

    found = set()
    for sentence, rows in holders.items():
        if len(rows) > 1:
            first, *others = rows[:: max(len(rows) // WITNESSES, 1)]
            strangers = [row for row in others if is_stranger(row, first, sentence)]
            source = articles[first].source
            evidence = sum(2 if source and articles[row].source == source else 1 for row in strangers)
            if evidence >= 2 and 4 * len(strangers) >= len(others):
                found.add(sentence)
    return found


def _trimmed(opening: str, title: str) -> str:
    opening = _BYLINE.sub("", opening.removeprefix(title).lstrip(" \n.:-"))
    opening = _DATELINE.sub("", opening)
    return (_LINK.sub("", opening) if "://" in opening else opening)[:OPENING].strip()
