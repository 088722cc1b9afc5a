"""Words in a line that introduces pasted text."""

INTRODUCTION = (
    r"(?:写道|说|发来|翻译|总结|校对|改写"
    r"|邮件|消息|文章|草稿|输出|日志|文件|报错|错误|评论|回复)[^。！？]*[:：]$"
)
