"""Splitting text into words, and the words that say nothing about an event."""

import re
import unicodedata

HAN = "\u3400-\u9fff\uf900-\ufaff"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff"  # Thai, Lao, Burmese, Khmer, kana
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"  # vowel signs and accents, which \w leaves out
HAS_HAN = re.compile(f"[{HAN}]")
_HAS_UNSPACED = re.compile(f"[{HAN}{UNSPACED}]")
_WORD = re.compile(rf"[\w{_MARKS}]+")
_RUN = re.compile(rf"([{HAN}]+)|([{UNSPACED}]+)|((?:[^\W{HAN}{UNSPACED}]|[{_MARKS}])+)")
_ASCII_GAPS = bytes(code if chr(code).isalnum() else 32 for code in range(128)) * 2
_TYPOGRAPHY = re.compile("[\u2010-\u2027\u00a0]")

# Grammar and the verbs of reporting only: stock lists drop "fire", "bill", "us" and "ai", which are news words.
_ENGLISH = """
a about above according across after again against ago all almost along already also although always am amid among an
and another any are aren around as at be because been before being below between both but by can cannot could couldn d
did didn do does doesn doing don done down during each either else even ever every few for from further get gets getting
got had hadn has hasn have haven having he her here hers herself him himself his how however i if in including into is
isn it its itself just least less let like ll m made make makes many may me might more most mr mrs ms much must my
myself neither no nor not now of off often on once one only onto or other others our ours out over own per rather re
really s said same say saying says she should shouldn since so some still such t than that the their theirs them
themselves then there these they this those though through to told too toward towards under until up upon ve very via
was wasn we were weren what when where whether which while who whom whose why will with within without would wouldn
yet you your yours monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow http https www com
"""
_CHINESE = """
一个 一些 一种 一直 一样 上述 不仅 不会 不是 不过 为了 为什么 为何 之一 之前 之后 也是 于是 什么 今天
今日 他们 以及 以来 但是 作为 你们 其中 其他 其实 只是 可以 可能 同时 后来 哪些 因为 因此 她们 如何 如果
它们 对于 对此 将会 就是 已经 并且 当时 怎么 怎样 成为 我们 或者 所以 所有 据悉 日前 日电 时候 是否 显示
昨天 昨日 有关 有些 来自 根据 正在 此前 此外 此次 没有 然后 然而 现在 由于 目前 相关 称为 而且 而是 能够
自己 虽然 表示 认为 记者 报道 消息 这个 这些 这样 这是 这种 这次 还是 还有 近日 进行 通过 那么 那些 随后
"""
STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())


def words(text: str, *, nested: bool = False) -> list[str]:
    """The words of a text as written. With `nested`, a long Chinese word also gives the words inside it."""
    if text.isascii() or (text := _TYPOGRAPHY.sub(" ", text)).isascii():
        return text.encode().translate(_ASCII_GAPS).decode().split()
    text = unicodedata.normalize("NFKC", text)
    if not _HAS_UNSPACED.search(text):
        return _WORD.findall(text)
    import rjieba  # its dictionary takes a moment to load

    cut = rjieba.cut_for_search if nested else rjieba.cut
    found: list[str] = []
    for han, unspaced, word in _RUN.findall(text):
        found += cut(han) if han else [unspaced[at : at + 3] for at in range(len(unspaced) - 2)] or [unspaced or word]
    return found


def is_telling(word: str) -> bool:
    """Whether a lower-case word can say anything about an event."""
    return len(word) > 1 and word not in STOP_WORDS


def telling_words(text: str) -> set[str]:
    return {word[:6] for word in words(text.lower(), nested=True) if is_telling(word)}
