"""What recall looks for in a prompt, and in an agent's reply."""

ROUTINE = """提交代码 推送代码 提交并推送 提交一下 运行测试 跑一下测试 跑测试 修复错误 创建分支
合并分支 更新 检查一下 修改 格式化"""

QUESTION = "什么|怎么|怎样|如何|为何|哪|多少|谁"

PAST = "上次|之前|以前|当时|还记得|又出现"

LEFT_OFF = "(?:做|进行|说|聊)到哪|上次.{0,4}(?:在做什么|做了什么)|接着上次|继续上次"

UNFINISHED = "尚未|还没|还需|还剩|剩下|剩余|下一步|待办|未完成"

EXPLAINS = "因为|原因|由于|解决|改用"

PLEASANTRIES = "已完成 完成了 明白了 收到 记住了 知道了"

NARRATES = "^(?:现在)?(?:让我|我来)"

CHORE = "提交|推送|分支"
