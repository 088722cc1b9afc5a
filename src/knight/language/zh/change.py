"""How Chinese tells of a change. `en/change.py` explains each cue."""

CHANGE = """
不再, 改用, 改成, 改为, 换成, 换了, 换到, 搬到, 搬家
搬去, 搬回, 戒了, 辞职, 跳槽, 迁移, 又开始
"""
LEAVES = "不再, 不, 戒了, 放弃"
RULE = "总是, 必须, 一律, 不要"
TASTE = "喜欢, 讨厌, 爱"
DISLIKE = "讨厌"
UNSURE = "如果, 也许, 可能, 打算, 考虑"
ADDS = "也, 过敏"
PASSING = "今天, 昨天, 昨晚"
STATES = "是"
ACTS = "了"
SELF = "我"
OTHER = "我的?(?:妻子|丈夫|姐姐|妹妹|哥哥|弟弟|妈妈|爸爸|朋友|同事), 他, 她"
PAST = "以前, 曾经, 过去, 住过"
LASTING = "从现在起, 从今以后, 以后"
HINT = "现在, 已经, 开始"
PLAIN = "现在 已经 以后"
SUBJECTS = {
    "home": "住在, 搬到, 搬家, 搬去, 搬回",
    "job": r"在\w+(?:工作|上班), 入职, 辞职, 跳槽",
    "diet": "吃素, 素食, 吃肉, 吃鸡肉, 吃鱼",
    "partner": "结婚, 单身, 离婚, 分手",
    "name": "叫我",
}
SUBJECT_WORDS = {
    "home": "住 搬",
    "job": "工作 上班 入职 辞职 跳槽",
    "diet": "素 肉",
    "partner": "结婚 单身 离婚 分手",
    "name": "叫",
}
