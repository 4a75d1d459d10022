import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text import plain_body, plain_line
from topics.errors import NewstreeError


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("<p>One\nline.</p><p>Two&nbsp;<b>bold</b>.<br>Three</p>", "One line.\nTwo bold.\nThree"),
        ("<style>p {}</style><script>x()</script><p>Story</p><!-- ad -->", "Story"),
        ("<b>First</b> paragraph\nSecond paragraph", "First paragraph\nSecond paragraph"),
        ("&lt;p&gt;Escaped &amp;amp; again&lt;/p&gt;", "Escaped & again"),
        ("Shares of Acme <ACME.O> rose: 3 < 4 > 2", "Shares of Acme <ACME.O> rose: 3 < 4 > 2"),
        ("AT&T, see /?a=1&copy=2 &#8212; now", "AT&T, see /?a=1&copy=2 — now"),
        ("The port said… [+2872 chars]", "The port said…"),
        ("The port said... [2830 chars]", "The port said..."),
        ("a\x00b \ud83d c\r\n\r\n\r\nd", "ab c\nd"),
        ("<div>" * 1000 + "Deep</div>", "Deep"),
    ],
    ids=range(10),
)
def test_a_body_comes_out_as_plain_paragraphs(given_text, expected):
    assert plain_body(given_text) == expected


def test_html_nested_past_the_limit_is_refused():
    with pytest.raises(NewstreeError, match="2,000 levels"):
        plain_body("<div>" * 5000 + "</div>")


def test_a_long_text_is_whole_across_the_parsers_pieces():
    assert plain_body("<p>港口 &amp; <b>bridge</b></p>" * 5000) == "\n".join(["港口 & bridge"] * 5000)


@pytest.mark.parametrize("title", ["Ferry strike ends - The Port Post", "Why <div> soup is bad", "👩‍🔬 53 ℃", "“Q&A”"])
def test_a_title_is_otherwise_unchanged(title):
    assert plain_line(title) == title


@settings(derandomize=True, deadline=None)
@given(st.lists(st.characters() | st.sampled_from(["<p>", "</b>", "&#0;", "&#xd800;", "\0", "\udc00", "<!--", "-->"])))
def test_any_text_comes_out_fit_to_store(parts):
    for text in (plain_body("".join(parts)), plain_line("".join(parts))):
        assert b"\0" not in text.encode()
        assert text == text.strip() and "\n\n" not in text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.from_regex(r"[a-z港é&<>\"']{1,8}( [a-z]{1,5}){0,3}", fullmatch=True), min_size=1))
def test_paragraphs_survive_html(paragraphs):
    assert plain_body("".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)) == "\n".join(paragraphs)
