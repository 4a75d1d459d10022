"""A day as one request asks to see it."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from flask import request

from topics.cut import Cut
from topics.errors import NotFoundError
from topics.store.editions import latest_edition
from webui.context import may_edit, opening_span, stored_days
from webui.explorer.address import Address
from webui.explorer.narrowing import Narrowing, start_of
from webui.explorer.shortlist import TABS, Shortlist


class View:
    """A published day opens as its working copy at the edition's cut; `edition=1` gives the edition itself.

    A `public` view has nothing under embargo, whoever asks. `address` is the request's, with nothing left open.
    """

    def __init__(self, *, public: bool = False) -> None:
        days, address = stored_days(), Address(request.args)
        self.config = days.config
        self.span = address["day"] or opening_span()
        self.day = days.open(self.span, published=bool(address["edition"]), editor=may_edit() and not public)
        with days.database.read() as connection:
            self.edition = self.day.edition or latest_edition(connection, self.span)
        self.default_cut = self.edition.cut if self.edition else Cut()
        self.cut = (None if self.day.edition else address.chosen_cut()) or self.default_cut
        self.editable = may_edit() and not self.day.edition
        self.tab = address["show"] if address["show"] in TABS else "topics"
        self.narrowing = Narrowing.of(address)
        self.shortlist = Shortlist(self.day, self.cut, self.narrowing, self.config)
        self.topics = self.shortlist.topics
        self.start = start_of(self.day, self.config.timezone).timestamp()
        self.address = address.at(self.cut).but(day=self.span, edition=1 if self.day.edition else None)
        if not self.edition:
            self.address = self.address.but(cut=None)

    @cached_property
    def selected(self) -> int | None:
        """None too if the topic has dissolved at this cut; the address keeps it for when the cut moves back."""
        with suppress(NotFoundError):
            return self.topics.find(self.address["topic"])
        return None

    @cached_property
    def ranks(self) -> np.ndarray:
        return self.shortlist.ranks(self.tab)

    @cached_property
    def embargoed(self) -> np.ndarray:
        """A mask of the shown rows that are under embargo."""
        mask = np.zeros(len(self.day.build), bool)
        mask[self.day.build.rows(list(self.day.embargoed))] = True
        return mask & self.day.shown

    @property
    def articles(self) -> int:
        return int(self.day.shown.sum())

    @property
    def outlets(self) -> int:
        return int(np.count_nonzero(np.bincount(self.day.build.outlet[self.day.shown])))
