"""The words that show what a piece of advice is for and against."""

NEGATIONS = "不要 不用 不是 不能 不许 不准 不得 不喜欢 别 勿 禁止 避免 讨厌 停止 而非"

CONTRASTS = "但是 而是"

CHOOSING = "使用 改用 采用 用 偏好"

LIKING = "喜欢 想要"

CONDITIONS = "忘记 忘了 跳过 除非 没有"

SCALES = {
    "length": ("简短 简洁", "详细"),
    "tone": ("正式", "随意"),
    "order": ("之前", "之后"),
    "shade": ("深色", "浅色"),
    "hour": ("早上 上午", "下午 晚上"),
    "switch": ("启用", "禁用"),
}

COMMONPLACE = "总是 一定 必须 每次 以后 始终 记得 不对 错了 这里 我们 用户 请 先 要"
