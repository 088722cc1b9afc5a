"""The commands, in the order of `knight --help`. Only the module of the one run is imported."""

SECTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "Start": {
        "setup": ("setup", "init"),
        "demo": ("demo",),
        "agents": ("connect", "disconnect"),
        "imports": ("import",),
    },
    "Context": {"context": ("sync", "status", "inspect", "adapters", "export"), "why": ("why",)},
    "Scope": {"repositories": ("repositories", "seal", "unseal")},
    "Notes": {
        "search": ("search", "index", "watch"),
        "notes": ("read", "write", "edit", "move", "delete", "remember", "forget", "schema"),
        "graph": ("context", "links", "recent", "tasks"),
    },
    "Learning": {
        "learning": ("reflect", "rules"),
        "heartbeat": ("heartbeat", "compress"),
        "chat": ("chat",),
    },
    "Upkeep": {
        "health": ("doctor",),
        "dashboard": ("dashboard",),
        "history": ("history", "undo"),
        "upkeep": ("adopt", "upgrade", "rollback"),
        "about": ("completion", "version"),
    },
    "For agents": {"serve": ("mcp",), "hook": ("hook",), "bridge": ("bridge",)},
}

MODULE_OF = {
    name: module
    for modules in SECTIONS.values()
    for module, names in modules.items()
    for name in names
}
