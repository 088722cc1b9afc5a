"""How a project's status is worded."""

STATUS = r"状态"
ACTIVE = r"进行中|活跃"
DENIAL = r"(?:不再?|未|非|曾经?|没有?)在?$"
STOPPED = r"已?(?:暂停|搁置).*|已(?:完成|取消|结束)"
ARCHIVE = r"归档"
