"""How Chinese names days and lengths of time. `knight.language.dates` explains each constant."""

_DIGITS = "一二三四五六七八九"

COUNTS = {
    f"{tens}{ones}": 10 * ten + one
    for ten, tens in enumerate(("", "十", "二十", "三十"))
    for one, ones in enumerate(("", *_DIGITS))
    if ten or one
} | {"两": 2, "兩": 2}
MONTHS = {name: number for name, number in COUNTS.items() if number <= 12}
WEEKDAYS = {name: number for number, name in enumerate("一二三四五六日")} | {"天": 6}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "second": "秒",
        "minute": "分钟 分鐘",
        "hour": "小时 小時",
        "day": "天",
        "week": "周 週 星期 礼拜 禮拜",
        "month": "月",
        "year": "年",
    }.items()
    for spelling in spellings.split()
}
OFFSETS = {"上上": -2, "上": -1, "这": 0, "這": 0, "本": 0, "下": 1, "下下": 2}
OFFSETS |= {"前": -2, "去": -1, "今": 0, "明": 1}  # Years have words of their own.
NAMED_DAYS = {"大前天": -3, "前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0}
NAMED_DAYS |= {"今晚": 0, "今早": 0, "明天": 1, "明日": 1, "明早": 1, "明晚": 1}
NAMED_DAYS |= {"大后天": 3, "后天": 2, "後天": 2}

_NUMBER = rf"\d{{1,9}}|[两兩]|[二三]?十[{_DIGITS}]?|[{_DIGITS}]"
_COUNT = rf"(?P<count>{_NUMBER}) ?[个個]?"
_MONTH = rf"(?P<month>{_NUMBER}) ?月份?"
_DAY = rf" ?(?P<day>{_NUMBER}) ?[日号號]"
_YEAR = r"(?P<year>(?:19|20)\d\d) ?年 ?"
_WEEK = "(?:周|週|星期|礼拜|禮拜)"
_UNIT = rf"(?P<unit>天|月|年|{_WEEK})"
_WHICH = r"(?<![马馬晚早以一])(?P<which>上上|下下|[上这這本下])[个個]?"
_WHICH_YEAR = r"(?P<which>[前去今明])"
_WEEKDAY = rf"{_WEEK}(?P<weekday>[一二三四五六日天])(?![次气氣])"

HINT = "[天日晚早周週月年期拜号號]"
BOUNDS = r"(?<!\d)", ""
FORMS = (
    ("end of", rf"(?:{_MONTH}|(?:{_WHICH})?(?P<unit>月|年))[底末]"),
    ("date", rf"(?:{_YEAR}|{_WHICH_YEAR}(?P<unit>年))?(?<!每年){_MONTH}(?:{_DAY})?"),
    ("named", rf"(?P<name>{'|'.join(NAMED_DAYS)})"),
    ("ago", rf"{_COUNT}{_UNIT}[以之]?前"),
    ("hence", rf"{_COUNT}{_UNIT}[以之]?[后後]"),
    ("up to today", rf"(?:最近|过去|過去|近|这|這)的? ?{_COUNT}{_UNIT}"),
    ("weekend", rf"{_WHICH}[周週]末"),
    ("day of week", rf"{_WHICH}{_WEEKDAY}"),
    ("unit", rf"{_WHICH}(?P<unit>月|{_WEEK})(?:{_DAY})?"),
    ("unit", rf"(?<![过過以之]){_WHICH_YEAR}(?P<unit>年)"),
    ("weekday", rf"(?<![每一])(?<!每[个個]){_WEEKDAY}"),
    ("date", _YEAR),
    ("day of month", rf"(?P<day>{_NUMBER}) ?[号號](?![线線楼樓])"),
)
DURATION = rf"(?:最近|过去|過去|近)?{_COUNT}(?P<unit>{'|'.join(UNITS)})[以之]?[前内內]?"
SINCE = "自从"
PREPOSITION = "[在于於]"
ASKS_WHEN = "什么时候|什麼時候|何时|何時|多久|哪一?[年天]|几月|幾月|几号|幾號"
TELLS_WHEN = "[昨今明前后後]天|[上这這下][个個]?(?:周|週|星期|月)|[去今明]年|最近"
