"""How well a headline would serve as a label, whatever its topic."""

import re

from topics.text.cleaning import Text
from topics.text.words import HAS_HAN

_TEASER = re.compile(
    r"^(?:watch|video|live|opinion|analysis|photos?|listen|podcast|editorial|letters?|why|how|what|who|here)\b"
    r"|\blive(?::| updates| news)|\bas it happened|\bwhat (?:we|to) know|^[\"'‘“]|视频|直播|组图|评论|回放",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"[?？!！…]|\.\.\.")


def fitness(text: Text) -> float:
    """1 for a plain statement of headline length; less for a fragment, a tease, a question or a paragraph."""
    label = text.label
    length = len(label) * (2.6 if HAS_HAN.search(label) else 1)
    merit = min(length / 45, 1) * min(90 / length, 1) * (1 if text.headline else 0.5)
    return merit * (0.6 if _TEASER.search(label) else 1) * (0.6 if _UNFINISHED.search(label) else 1)
