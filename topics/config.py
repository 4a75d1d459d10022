"""config.yaml, validated."""

import difflib
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from topics.errors import NewstreeError

Method = Literal["hybrid", "sentence", "tfidf"]
Linkage = Literal["news", "average", "single", "complete", "ward"]
DateOrder = Literal["DMY", "MDY", "YMD"]
ArticleField = Literal[
    "id", "title", "body", "published_at", "source", "url", "language", "section", "version", "embargo_until"
]


def _web_address(url: str) -> str:
    if not re.match(r"https?://[^/\s]+\S*$", url):
        raise ValueError("must be an address that starts with http:// or https://")
    return url


def _language_code(tag: str) -> str:
    if not (code := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", tag.strip().lower())):
        raise ValueError("must be a language code, such as en or zh")
    return code[1]


def _selective(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if pattern.search("") and (found := pattern.search("Any headline")) and not found[0]:
        raise ValueError("is blank or matches everything. Look for a stray |, and quote a pattern that starts with #")
    return pattern


WebAddress = Annotated[str, AfterValidator(_web_address)]
Pattern = Annotated[re.Pattern[str], AfterValidator(_selective)]
Hours = Annotated[float, Field(gt=0, le=1_000_000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(Section):
    """A file, folder or URL to read, with what its own content cannot say."""

    location: str = Field(min_length=1)
    name: str | None = None
    timezone: ZoneInfo | None = None
    date_order: DateOrder | None = None
    fields: dict[ArticleField, str] = {}
    headers: dict[str, str] = {}
    full_text: bool = False
    quiet_after_hours: Hours | None = 48

    @model_validator(mode="before")
    @classmethod
    def _bare_location(cls, value: Any) -> Any:
        return {"location": value} if isinstance(value, str) else value


class Fetching(Section):
    deadline_seconds: float = Field(default=30, gt=0)
    retries: int = Field(default=2, ge=0, le=10)
    per_host: int = Field(default=2, ge=1)


class Noise(Section):
    radius: float | None = Field(default=None, gt=0, le=2)
    min_points: int = Field(default=2, ge=2, le=10)


class Filler(Section):
    titles: list[Pattern] = []
    urls: list[Pattern] = []
    examples: list[str] = []
    never: list[Pattern] = []


class Delivery(Section):
    """Where a day's topics go. Secrets are named by environment variable, never written here."""

    kind: Literal["folder", "webhook", "wordpress"]
    to: str = Field(min_length=1)
    when: Literal["ingest", "publish"] = "publish"
    format: Literal["json", "ninjs", "ninjs-1.6", "csv"] = "json"
    user: str | None = None
    secret_env: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> "Delivery":
        if self.kind != "folder":
            _web_address(self.to)
            if not self.secret_env:
                raise ValueError(f"a {self.kind} delivery needs secret_env, the variable that holds its secret")
        if self.kind == "wordpress" and (not self.user or self.when != "publish"):
            raise ValueError("a wordpress delivery needs a user, and runs on publish only")
        return self


class Config(Section):
    database: str = "sqlite:///newstree.db"
    timezone: ZoneInfo = ZoneInfo("UTC")
    date_order: DateOrder | None = None
    language: Annotated[str, AfterValidator(_language_code)] = "en"
    outlet: str | None = None
    sources: list[Source] = []
    fetching: Fetching = Fetching()
    method: Method = "hybrid"
    model: str = "ibm-granite/granite-embedding-107m-multilingual"
    linkage: Linkage = "news"
    noise: Noise = Noise()
    filler: Filler = Filler()
    public_url: WebAddress | None = None
    stale_after_hours: Hours = 26
    deliveries: list[Delivery] = []
    dask_scheduler: str | None = None


_SECTIONS: dict[str, type[Section]] = {
    "": Config,
    "sources": Source,
    "fetching": Fetching,
    "noise": Noise,
    "filler": Filler,
    "deliveries": Delivery,
}


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NEWSTREE_", env_ignore_empty=True)

    db: str | None = None
    config: Path | None = None


MAX_CONFIG_BYTES = 1_000_000


class _Loader(yaml.BaseLoader):
    """Leaves every value a string for pydantic to type, since YAML would read the language `no` as false."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise yaml.YAMLError(f"the key {repeated[0]!r} stands twice")
        node.value = [(key, value) for key, value in node.value if value.value not in ("", "~", "null")]
        return super().construct_mapping(node, deep)


def load_config(path: Path | None = None) -> Config:
    """Read `path`, else NEWSTREE_CONFIG, else ./config.yaml if there is one. NEWSTREE_DB overrides the database."""
    environment = Environment()
    named = path or environment.config
    path = named or Path("config.yaml")
    values: Any = {}
    if named or path.exists():
        try:
            if path.stat().st_size > MAX_CONFIG_BYTES:
                raise NewstreeError(f"{path} is larger than {MAX_CONFIG_BYTES:,} bytes")
            values = yaml.load(path.read_bytes(), _Loader) or {}
        except (OSError, yaml.YAMLError, RecursionError) as error:
            raise NewstreeError(f"{path} cannot be read: {error}") from error
        if not isinstance(values, dict):
            raise NewstreeError(f"{path} must hold `key: value` lines")
    if environment.db:
        values["database"] = environment.db
    return validated(values, str(path))


def validated(values: dict[str, Any], origin: str) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise NewstreeError(f"{origin}: " + "; ".join(map(_explain, error.errors()))) from error


def _explain(fault: Any) -> str:
    where = ".".join(map(str, fault["loc"]))
    if fault["type"] == "zoneinfo_str":
        return f"{where}: {fault['input']!r} is not a zone's name, such as Europe/Paris or Asia/Shanghai"
    if fault["type"] != "extra_forbidden":
        return f"{where}: {fault['msg'].removeprefix('Value error, ')}"
    key, section = str(fault["loc"][-1]), _SECTIONS[fault["loc"][0] if len(fault["loc"]) > 1 else ""]
    if homes := [name for name, other in _SECTIONS.items() if key in other.model_fields]:
        return f"unknown key {where} (it belongs {f'under {homes[0]}' if homes[0] else 'at the top level'})"
    close = difflib.get_close_matches(key.lower(), section.model_fields, 1)
    return f"unknown key {where}" + (f" (did you mean {close[0]}?)" if close else "")
