"""What a request asks for, checked."""

from typing import Annotated, Any, Literal, TypeVar

from flask import request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from topics.day import Day
from topics.errors import NewstreeError, NotFoundError
from topics.store.public import latest_public
from webui.context import stored_days

LARGEST = 1_000_000
Count = Annotated[int, Field(ge=1, le=LARGEST)]
Flag = Annotated[Literal["true", "false", "1", "0"], BeforeValidator(lambda value: value.lower() or "true")]


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Page(Query):
    offset: int = Field(default=0, ge=0, le=LARGEST)
    limit: int = Field(default=100, ge=1, le=1000)


Q = TypeVar("Q", bound=Query)


def asked(query: type[Q]) -> Q:
    """A misspelt parameter is refused: to pass over it would give a wrong answer that looks right."""
    given = {name: values for name, values in request.args.lists() if name != "_"}  # jQuery's cache breaker
    if repeated := [name for name, values in given.items() if len(values) > 1]:
        raise NewstreeError(f"{repeated[0][:40]} is given more than once")
    try:
        return query.model_validate({name: values[0] for name, values in given.items()})
    except ValidationError as error:
        raise NewstreeError(_explain(error.errors()[0], query)) from error


def _explain(fault: Any, query: type[Query]) -> str:
    name = str(fault["loc"][0])[:40]
    if fault["type"] == "extra_forbidden":
        return f"there is no parameter {name!r}; this route takes {', '.join(query.model_fields) or 'none'}"
    return f"{name}: {fault['msg']}"


def public_day(span: str, *, published: bool = False) -> Day:
    """A day with nothing to show gets the very answer of one that was never stored."""
    days = stored_days()
    span = latest_public(days) if span == "latest" else span
    try:
        day = days.open(span, published=published)
        if day.shown.any():
            return day
    except NotFoundError:  # its message names the stored days, withheld ones too
        pass
    raise NotFoundError(f"there are no articles for {span[:40]!r}: a day is YYYY-MM-DD, latest or last24")
