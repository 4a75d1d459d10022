"""Which column, key or element feeds which field of an article."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ingest.limits import UnreadableError

Names = Mapping[str, str]

# Best first. The time of scraping is left out on purpose: it is no publication date.
USUAL_NAMES: Names = {
    "id": "id article_id news_id story_id post_id doc_id item_id guid uuid uid 编号 編號 文章id 新闻id",
    "title": "title headline web_title article_title news_title post_title story_title heading head_line headlines "
    "headline_text titles titel titre titulo título 标题 標題 新闻标题 新聞標題 文章标题 文章標題 题目 題目",
    "body": "body body_text content text full_text maintext article article_text article_body article_content "
    "content_text body_html content_html post_content news_content news_text contents story 正文 内容 內容 內文 "
    "新闻内容 新聞內容 文章内容 新闻正文 全文 summary description abstract lead_paragraph lead standfirst trail_text "
    "short_description excerpt snippet teaser desc 摘要 简介 簡介 导语 導語 描述",
    "published_at": "published_at published date_published publish_date published_date publication_date pub_date "
    "web_publication_date date_publish published_on publish_time published_time pub_time publication_time "
    "published_utc first_published release_date post_date article_date news_date datetime date timestamp "
    "发布时间 發布時間 發佈時間 发表时间 發表時間 发布日期 發布日期 發佈日期 发稿时间 新闻时间 日期 时间 時間 "
    "time datum fecha seen_date created_at created created_utc updated_at updated modified date_modified",
    "time": "time publish_time published_time pub_time 时间 時間 发布时间 發布時間",
    "source": "source source_name outlet publisher publication news_source site_name provider newspaper 来源 來源 "
    "新闻来源 新聞來源 文章来源 媒体 媒體 媒体名称 source_title source_id source_domain site domain",
    "url": "url link web_url article_url canonical_url permalink news_url article_link href loc 链接 鏈接 連結 网址 "
    "網址 原文链接 新闻链接 文章链接 external_url source_url",
    "language": "language lang language_code 语言 語言",
    "section": "section section_name category news_desk desk categories 栏目 欄目 分类 分類 类别 類別 频道 頻道 版块",
    "version": "version revision 版本",
    "embargo_until": "embargo_until embargoed_until embargoed embargo embargo_date 解禁时间",
    "withdrawn": "withdrawn",
    "status": "pub_status",
}

# Where an API wraps a value, as in {"rendered": "..."}, or a record's fields, as in {"_source": {...}}.
_VALUE_KEYS = ("rendered", "main", "name", "title", "value", "text", "html", "content", "eng", "$date", "$oid", "href")
_WRAPPERS = ("fields", "_source", "attributes")
_RARE_FIELDS = ("embargo_until", "section", "version")


@lru_cache(maxsize=4096)
def simplified(name: str) -> str:
    """`Published At`, `published_at` and `publishedAt` are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


class Fields:
    """Finds an article's fields in the records of one file. `mapping` is the user's, and comes before `names`."""

    def __init__(self, mapping: Mapping[Any, str], names: Names = USUAL_NAMES) -> None:
        self._used: dict[str, str] = {}
        self._mapping = mapping
        self._names = {field: _ranked(usual) for field, usual in names.items() if field not in mapping}
        self._plans: dict[tuple[str, ...], list[tuple[str, list[str]]]] = {}

    @property
    def used(self) -> dict[str, str]:
        """The key that first fed each field."""
        date = self._used.get("published_at")
        return {field: key for field, key in self._used.items() if (field, key) != ("time", date)}

    def recognise(self, keys: Sequence[str]) -> int:
        """How many fields these keys would feed; none unless a title or a body is among them."""
        fed = {field for field, _ in self._plan(tuple(keys))}
        return len(fed) if "title" in fed or "body" in fed else 0

    def holds_text(self, record: Mapping[str, Any]) -> bool:
        if "title" in record:
            return True
        return bool(self.recognise(tuple(_flattened(record))))

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """Each field's first value that is not empty, as text; for `published_at` a list of all, best first."""
        record = _flattened(record)
        picked: dict[str, Any] = {}
        for field, keys in self._plan(tuple(record)):
            for key in keys:
                value = record[key] if key in record else _at_path(record, key)
                if (value := value if type(value) is str else as_text(value)) and not value.isspace():
                    if field not in self._used:
                        self._used[field] = key
                    if field != "published_at":
                        picked[field] = value
                        break
                    picked.setdefault(field, []).append(value)
        return picked

    def check(self, keys: Collection[str]) -> None:
        """Refuse a mapping to something that no record had, which is a misspelling more often than not."""
        for field, key in self._mapping.items():
            if field not in self._used and field not in _RARE_FIELDS and simplified(key) not in map(simplified, keys):
                raise UnreadableError(f"`fields` takes {field} from {key!r}, but it has only {listed(keys)}")

    def _plan(self, keys: tuple[str, ...]) -> list[tuple[str, list[str]]]:
        if (plan := self._plans.get(keys)) is None:
            plan = []
            for field, ranks in self._names.items():
                known = [
                    (ranks[name], len(key), key) for key in keys if key not in _WRAPPERS and (name := _bare(key, ranks))
                ]
                if known:
                    plan.append((field, [key for *_, key in sorted(known)]))
            for field, wanted in self._mapping.items():
                same = [key for key in keys if simplified(key) == simplified(wanted)]
                if same or wanted.partition(".")[0] in keys:
                    plan.append((field, same if same and wanted not in same else [wanted]))
            if len(self._plans) < 1000:
                self._plans[keys] = plan
        return plan


def _flattened(record: Mapping[str, Any]) -> Mapping[str, Any]:
    for wrapper in _WRAPPERS:
        if wrapper in record and isinstance(record[wrapper], dict):
            record = {**record[wrapper], **record}
    return record


@lru_cache
def _ranked(names: str) -> dict[str, int]:
    return {simplified(name): rank for rank, name in enumerate(names.split())}


def _bare(key: str, known: Mapping[str, int]) -> str | None:
    """The known name that a key spells, if need be without a remark such as `Title (English)`."""
    if len(key) > 60:
        return None
    if (name := simplified(key)) in known:
        return name
    name = simplified(key.replace("（", "(").partition("(")[0])
    return name if name in known else None


def _at_path(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def as_text(value: Any, depth: int = 0) -> str:
    """A list gives one line for each entry, which suits the paragraphs of a body."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if value is None or depth > 3:
        return ""
    if isinstance(value, dict):
        return next(filter(None, (as_text(value.get(key), depth + 1) for key in _VALUE_KEYS)), "")
    if isinstance(value, list):
        return "\n".join(filter(None, (as_text(entry, depth + 1) for entry in value)))
    return str(value)


def listed(keys: Iterable[str]) -> str:
    names = [repr(key[:40]) for key in keys if key]
    return ", ".join(names[:20]) + (" and more" if len(names) > 20 else "") if names else "nothing"
