"""Why an article is in the noise. No reason quotes another article, which might be under embargo."""

ISOLATED = "No other article is close to it."
SPARSE = "Too few articles are close to it to form a topic."
ALONE_AT_CUT = "Nothing joins it at this cut."
MARKED = "An editor marked it as filler."
LIKE_MARKED = "It is like articles that editors marked as filler."
RULE = "It matches one of the newsroom's filler rules."
LIKE_EXAMPLE = "It is like one of the newsroom's filler examples."
SERIES = "Its source repeats this headline with only dates or numbers changed."
GENRES = {
    "puzzle": "It reads like puzzle hints or answers.",
    "horoscope": "It reads like a horoscope.",
    "shopping": "It reads like a deal, a buying guide or an advertisement.",
    "lottery": "It reads like lottery numbers or betting tips.",
    "listing": "It reads like a listing of what is on and where to watch it.",
    "routine": "It reads like a routine table, notice or digest.",
    "advice": "It reads like a recipe, a how-to or other timeless advice.",
}
