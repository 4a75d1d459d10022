"""The language that each text is written in."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from topics.text.words import HAN

SAMPLE = 200
PRIOR_WEIGHT = 6
DECLARED_WEIGHT = 15
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u30fa]{2}")
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|and|with|that|from|said|says|this|after|its|have|would|could|their|which|were|been|his|they|who|you)\b"
)
_OFTEN_ENGLISH = re.compile(r"\b(?:of|to|in|on|for|by|as|at|it|has|be|are)\b")


def languages(texts: Sequence[str], declared: Sequence[str | None]) -> list[str]:
    """ISO 639 codes. A headline is too short to judge alone, so doubtful ones lean to the day's common languages."""
    samples = [text[:SAMPLE].lower() for text in texts]
    found = [_plainly(sample) for sample in samples]
    if doubtful := [row for row, language in enumerate(found) if not language]:
        import py3langid

        odds = {row: dict(py3langid.rank(samples[row])[:8]) for row in doubtful}
        seen = Counter([*filter(None, found), *(next(iter(own)) for own in odds.values()), "en", "en"])
        for row, own in odds.items():
            found[row] = max(
                (score + PRIOR_WEIGHT * math.log1p(seen[code]) + DECLARED_WEIGHT * (code == declared[row]), code)
                for code, score in own.items()
            )[1]
    return found


def _plainly(sample: str) -> str:
    """Most news needs no model to tell, and the model takes a second to load."""
    if not sample.isascii() and 6 * len(_HAN.findall(sample)) > len(sample):
        return "ja" if _KANA.search(sample) else "zh"
    evidence = 2 * len(_ONLY_ENGLISH.findall(sample))
    if evidence < 4 and sample.isascii():
        evidence += len(set(_OFTEN_ENGLISH.findall(sample)))
    return "en" if evidence >= 4 or not any(map(str.isalpha, sample)) else ""
