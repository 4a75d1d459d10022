"""What a headline's wording and a link's sections say of its genre."""

import re

STRONG, WEAK = 1.0, 0.55

_SIGNS = "aries|taurus|gemini|cancer|leo|virgo|libra|scorpio|sagittarius|capricorn|aquarius|pisces"
_PUZZLES = "wordle|quordle|connections|strands|crossword|sudoku|spelling bee|puzzle"
_PRICE = r"[$£€]\d[\d,.]*"

_HEADLINES = [
    (
        "puzzle",
        STRONG,
        rf"\b(?:{_PUZZLES})\b.*(?:hints?\b|answers?\b|clues?\b|today|no\.? ?\d|#\d)"
        rf"|(?:hints?|answers?|clues?|today's|daily)\b.*\b(?:{_PUZZLES})\b|^quiz\b|\bquiz(?::|$| of the)|brain teaser",
    ),
    ("puzzle", STRONG, r"(?:数独|填字游戏|字谜).*(?:答案|提示|第)|每日数独|小测验"),
    (
        "horoscope",
        STRONG,
        r"horos[ck]op|tarot (?:card )?reading"
        r"|zodiac signs?|numerology|your stars|stars (?:say|hold|have in store)",
    ),
    ("horoscope", WEAK, rf"^(?:{_SIGNS})(?::|,| today| daily| weekly)"),
    ("horoscope", STRONG, "运势|运程|黄历"),
    (
        "shopping",
        STRONG,
        rf"(?:{_PRICE}|\d ?%) off\b|^save (?:up to |over |big|{_PRICE}|\d+%)|\bbest\b.{{0,40}}\bdeals\b|\bgift (?:guide|ideas)"
        r"|\b(?:promo|coupon|discount|voucher) codes?|\blowest[- ](?:ever )?price\b|^sponsored\b|^advertorial|\bbest\b.*\bgifts\b",
    ),
    (
        "shopping",
        WEAK,
        rf"^(?:the )?(?:\d+ )?best\b|\b(?:just|only) {_PRICE}(?![\d,.]* ?(?:[mbk]|tr))|\bon sale\b|\bdeals\b|\bgifts\b"
        r"|\bdiscount|^(?:snag|grab)\b|\bpre-?orders?\b|\bto buy (?:in|for|now)\b|\byou can buy\b",
    ),
    (
        "shopping",
        STRONG,
        r"券后|领券|包邮|到手价|秒杀|限时特惠|补后|\d ?元.*(?:直降|探底|大促|新低)|(?:直降|探底|大促).*\d ?元",
    ),
    (
        "lottery",
        STRONG,
        r"(?:lott(?:o|ery)|powerball|millions)\b.*\b(?:results?|numbers|draw)\b"
        r"|\bodds\b.*\b(?:picks?|predictions?)\b|\b(?:picks?|predictions?)\b.*\bodds\b|betting tips|best bets|开奖",
    ),
    (
        "listing",
        STRONG,
        r"\b(?:how|where) to (?:watch|stream)\b|\blive ?streams?\b.*\b(?:free|online|tv|watch)\b"
        r"|\btv (?:tonight|listings|guide)|\bon tv (?:tonight|today)|节目预告|节目单",
    ),
    ("listing", WEAK, r"\bto (?:watch|stream) (?:on|this|in)\b|\bthings to do\b|\b(?:new on|coming to) netflix"),
    (
        "routine",
        STRONG,
        r"\b(?:rates?|prices?)\b(?: in \w+)? today\b|\btoday's\b.{0,25}\b(?:rates|prices)\b|\btide (?:times|tables?)"
        r"|^corrections\b|\bcartoon$|^cartoons?\b|\b(?:photos?|pictures?|quot(?:e|ation)|word) of the (?:day|week)"
        r"|^on this day\b|\b(?:death|funeral|public) notices",
    ),
    (
        "routine",
        WEAK,
        r"\b(?:morning|evening|daily|\w+day) (?:briefing|bulletin)|\bnewsletter\b|\bround-?up\b|\bfull episode|\bweather forecast"
        r"|\bfixtures\b|\bstandings\b|^letters\b|\bpodcast\)?$|\bresults$",
    ),
    ("routine", STRONG, "责编|图片报道$|(?:价格|金价|汇率|牌价)一览|历史上的今天|潮汐(?:时间)?表|导读$"),
    ("routine", WEAK, r"(?:早报|晚报|早餐|要闻|速览)\s*[|｜丨:：】\d]|天气预报|今日(?:金价|油价|汇率)"),
    ("advice", STRONG, r"\brecipes?(?: for (?!disaster|success|chaos|trouble)|$|:)|\bwalkthrough\b"),
    (
        "advice",
        WEAK,
        r"^(?:how|where) to\b|: how to\b|^\d+ .{0,20}\b(?:tips|ways)\b"
        r"|\bguide$|^dear \w+:|\bwishes\b.*\b(?:messages|quotes)\b|的做法|妙招|攻略|教程|食谱",
    ),
]
_RULES = [(genre, weight, re.compile(pattern)) for genre, weight, pattern in _HEADLINES]

_SECTIONS = {
    "puzzle": "crosswords? puzzles? quiz(?:zes)? sudoku",
    "horoscope": "horos[ck]ope?s? astrology",
    "shopping": "deals coupons? vouchers? shopping(?:-uk|-us)? sponsored(?:-content)? advertorials? paid-?post best-?buys?",
    "lottery": "lottery lotto betting",
    "listing": "tv-listings how-to-watch",
    "routine": "corrections cartoons?",
    "advice": "recipes? how-to",
}
_SECTION = re.compile("/(?:{})/".format("|".join(f"(?P<{g}>{p.replace(' ', '|')})" for g, p in _SECTIONS.items())))


def genre_by_wording(headline: str, url: str | None, section: str | None) -> tuple[str, float]:
    """The likeliest genre of filler and the weight of the evidence, or ("", 0)."""
    headline = headline.lower().replace("’", "'")
    found = [(weight, genre) for genre, weight, pattern in _RULES if pattern.search(headline)]
    # A section alone is weak: on a business site, /deals/ is about takeovers.
    place = _SECTION.search(f"{url or ''} /{section or ''}/".lower())
    weight, genre = max(found, default=(0.0, ""))
    return (genre or str(place.lastgroup), weight + WEAK) if place else (genre, weight)
