"""How people ask for a step, correct an agent, and only hold it up."""

LEAD_IN = "(?:请|麻烦|帮我|然后|顺便|另外|记得|别忘了|好的|同时|再|也|先|还要)"

BETWEEN_STEPS = "并且|然后|并"

ADDED = "顺便|另外|记得|别忘|同时|也|先|还要|之前|之后"

VERBS = {
    "update": "更新",
    "create": "创建 新建",
    "add": "添加 补充 加上",
    "run": "运行 执行 跑",
    "regenerate": "重新生成 生成",
    "format": "格式化",
    "check": "检查",
    "commit": "提交",
    "push": "推送",
}

VAGUE = "一下 代码 文件 改动 修改"

UPKEEP = "测试|文档|日志|版本|翻译|类型|构建"

CORRECTING = "不要|别|不用|不是|不能|应该|改用|总是|必须|我们用|请用"

OBJECTING = "不对[，,]|错了[，,]|[^，。]{0,6}(?:不要|不许|不准|别再)|请?别[用加写改]"

POLITENESS = "^(?:(?:不对|错了|不)[，,。！] *)+"

OF_THE_MOMENT = "暂时|这次|还是不|不是我"

POINTING = "这个|那个|这样|那样|它"

IN_ORDER = "先|之前|之后|暂时"

FIRST = "^先"

BEFORE_COMMAND = "运行 `{command}` 之前，{advice}。"
BEFORE_EDIT = "修改任何文件之前，{advice}。"
WHEN_ROUTINE = "每次 {routine} 时，都要{step}。"
AFTER_A_CHANGE = "每次完成改动前，都要{step}。"
WITH_DETAIL = "{step}时，使用 {detail}。"
AS_A_KIND = "需要{plain}时，{step}。"
