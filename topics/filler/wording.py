"""What a headline's wording and a link's sections say of its genre."""

import re

STRONG, WEAK = 1.0, 0.55

_SIGNS = "aries|taurus|gemini|cancer|leo|virgo|libra|scorpio|sagittarius|capricorn|aquarius|pisces"
_PUZZLES = "wordle|quordle|crossword|sudoku"
_PRICE = r"[$£€]\d[\d,.]*(?![\d,.]* ?(?:[mbk]n?\b|[mb]illion|tr))"
_BARGAIN = rf"{_PRICE}|\b(?:you|your|these|this|today|now|get|save|sale|top|best|holiday|christmas|friday|monday)\b"

_HEADLINES = {
    ("puzzle", STRONG): [
        rf"(?:{_PUZZLES}).*(?:hints?\b|answers?\b|clues?\b|today|no\.? ?\d|#\d)",
        rf"(?:hints?|answers?|clues?|today's|daily)\b.*(?:{_PUZZLES})",
        r"\bhints?\b.{0,15}\banswers?\b|\banswers?\b.{0,15}\bhints?\b|^quiz\b|\bquiz(?::|$| of the)|brain teaser",
        r"(?:数独|填字游戏|字谜).*(?:答案|提示|第)|每日数独|小测验",
    ],
    ("horoscope", STRONG): [
        r"horos[ck]op|tarot (?:card )?reading|zodiac signs?|numerology|^your stars|what the stars (?:say|hold|have)",
        "运势|运程|黄历",
    ],
    ("horoscope", WEAK): [rf"^(?:{_SIGNS})(?::|,| today| daily| weekly)"],
    ("shopping", STRONG): [
        rf"(?:{_PRICE}|\d ?%) off\b(?! (?:its|their|peak|record))|^save (?:up to |over |big|{_PRICE}|\d+%)",
        r"\bbest\b.{0,40}\b(?:deals|gifts)\b|\bgift (?:guide|ideas?)|\b(?:promo|coupon|discount|voucher) codes?",
        r"^sponsored\b|^advertorial|^(?:daily )?deals?(?: alert| of the day)?:",
        r"券后|领券|包邮|到手价|限时特惠|今日好价|\d ?元.*(?:直降|探底|大促|秒杀)|(?:直降|探底|大促|秒杀|补后).*\d ?元",
    ],
    ("shopping", WEAK): [
        rf"^(?:the )?(?:\d+ )?best\b(?! buy)|\b(?:just|only|as (?:low|little) as|for under|down to) {_PRICE}",
        r"(?<!go )\bon sale\b|\bgifts\b|\b(?:lowest|lowest[- ]ever|black friday) price\b",
        # Alone, "deals" and "discount" are as often the business desk's words.
        rf"(?:\bdeals\b|\bdiscount).*(?:{_BARGAIN})|(?:{_BARGAIN}).*(?:\bdeals\b|\bdiscount)",
        r"^(?:snag|grab)\b|\bpre-?orders?\b|\bto buy (?:in|for|now)\b|\byou can buy\b",
    ],
    ("lottery", STRONG): [
        r"(?:lott(?:o|ery)|powerball|euromillions|mega millions)\b.*\b(?:results?|numbers)\b|betting tips|best bets",
        r"\bodds\b.*\b(?:picks|predictions?)\b|\b(?:picks|predictions?)\b.*\bodds\b|开奖(?:号码|结果|公告)",
    ],
    ("listing", STRONG): [
        r"\b(?:how|where) to (?:watch|stream)\b|\blive ?streams?\b.*\b(?:free|online|tv|watch)\b",
        r"\btv (?:tonight|listings|guide)|\bon tv (?:tonight|today)|节目预告|节目单",
    ],
    ("listing", WEAK): [r"\bto (?:watch|stream) (?:on|this)\b|\bthings to do\b|\b(?:new on|coming to) netflix"],
    ("routine", STRONG): [
        r"\b(?:rates?|prices?)\b(?: in \w+)? today\b|\btoday's\b.{0,25}\b(?:rates|prices)\b|\btide (?:times|tables?)",
        r"^corrections(?::|$| and)|\bcartoon$|^cartoons?(?::|$)|^table ?[:-]|^on this day\b",
        r"\b(?:photos?|pictures?|quot(?:e|ation)|word|cartoons?) of the (?:day|week)|\b(?:death|funeral) notices",
        "责编|图片报道$|(?:价格|金价|汇率|牌价)(?:一览|表$)|历史上的今天|潮汐(?:时间)?表|导读$",
    ],
    ("routine", WEAK): [
        r"\b(?:morning|evening|daily|\w+day) (?:briefing|bulletin)|\bnewsletter\b|\bround-?up(?::|$)|\bfull episode",
        r"\bweather forecast|\bfixtures\b|\bstandings\b|^letters\b|\bpodcast\)?$",
        r"(?:早报|晚报|早餐|要闻|速览)\s*[|｜丨:：】\d]|天气预报|今日(?:金价|油价|汇率)",
    ],
    ("advice", STRONG): [r"\brecipes?(?:$|:)|^recipes?\b|\bwalkthrough\b"],
    ("advice", WEAK): [
        r"^(?:how|where) to\b|[:-] how to\b|^\d+ .{0,20}\b(?:tips|ways)\b|\bguide$|\brecipes?\b(?! for)|^dear \w+:",
        r"\bwishes\b.*\b(?:messages|quotes)\b|的做法|妙招|攻略|教程|食谱",
    ],
}
_SECTIONS = {
    "puzzle": "crosswords?|puzzles?|quiz(?:zes)?|sudoku",
    "horoscope": "horos[ck]ope?s?|astrology",
    "shopping": "deals|coupons?|vouchers?|shopping(?:-u[ks])?|sponsored(?:-content)?|advertorials?|paid-?post",
    "lottery": "lottery|lotto|betting",
    "listing": "tv-listings|how-to-watch",
    "routine": "corrections|cartoons?",
    "advice": "recipes?|how-to",
}
_REPORTING = re.compile(
    r"^exclusive\b|独家|[:-] ?(?:sources?|reports?|study)$|\b(?:says|sees|warns|lawsuit|billion|ipo|earnings|profit)\b"
)
_RULES = {evidence: re.compile("|".join(patterns)) for evidence, patterns in _HEADLINES.items()}
_SECTION = re.compile("/(?:{})/".format("|".join(f"(?P<{genre}>{names})" for genre, names in _SECTIONS.items())))


def genre_by_wording(headline: str, url: str | None, section: str | None) -> tuple[str, float]:
    """The likeliest genre of filler, or "", and the weight of the evidence. A reporter's wording counts against."""
    headline = headline.lower().replace("’", "'")
    weight, genre = max(((w, genre) for (genre, w), rule in _RULES.items() if rule.search(headline)), default=(0.0, ""))
    if weight < STRONG and _REPORTING.search(headline):
        weight -= WEAK
    # A section alone is weak: on a business site, /deals/ is about takeovers.
    place = _SECTION.search(f"{url or ''} /{section or ''}/".lower())
    return (genre or str(place.lastgroup), weight + WEAK) if place else (genre, weight)
