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
_ENGLISH = re.compile(r"\b(?:the|and|with|that|from|said|this|after|its|have)\b")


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
    return "en" if len(_ENGLISH.findall(sample)) > 1 or not any(map(str.isalpha, sample)) else ""
