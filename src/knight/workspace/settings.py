"""Every key of `knight.config.json`, with its default. The reference page is made from these."""

SETTINGS: list[Setting[object]] = []


class Setting[T]:
    """A dotted config key. A value must have the default's type; `variable` overrides files."""

    def __init__(self, key: str, default: T, meaning: str, variable: str = "") -> None:
        self.key = key
        self.default = default
        self.meaning = meaning
        self.variable = variable
        SETTINGS.append(self)  # type: ignore[arg-type]


# Identity

WORKSPACE = Setting("workspace", "", "The workspace that setup remembered (user config only).")
AI_NAME = Setting("ai_name", "Knight", "The assistant's name.", "KNIGHT_AI_NAME")
USER_NAME = Setting("user_name", "User", "Your name.", "KNIGHT_USER_NAME")
TIMEZONE = Setting(
    "timezone", "", "An IANA zone such as Europe/Lisbon; empty is the system's.", "KNIGHT_TIMEZONE"
)
LANGUAGE = Setting("language", "en", "The language you want answers in.")

# Storage

STORAGE_BACKEND = Setting("storage.backend", "local", "Only `local` is supported.")
SUPABASE_ENABLED = Setting("storage.supabase.enabled", False, "Must be false.")
REFLECTIONS_DIR = Setting(
    "storage.local.reflections_dir", "memory/reflections", "Where reflections are kept."
)
LOGS_DIR = Setting("storage.local.logs_dir", "memory/logs", "Where session logs are kept.")
MEMORY_FILE = Setting("storage.local.memory_file", "MEMORY.md", "The long-term memory file.")

# Index and search

MODEL = Setting(
    "search.model",
    "Xenova/all-MiniLM-L6-v2",
    "An ONNX sentence model: a Hugging Face name, a folder, or `none` for keywords only.",
    "KNIGHT_MODEL",
)
MODEL_FILE = Setting("search.model_file", "", "The model's ONNX file; empty tries the usual names.")
MODEL_POOLING = Setting(
    "search.pooling", "", "`mean`, `cls` or `last`; empty is what the model declares, else `mean`."
)
QUERY_PREFIX = Setting("search.query_prefix", "", "Text that the model expects before a query.")
PASSAGE_PREFIX = Setting("search.passage_prefix", "", "Text that it expects before a passage.")
MULTILINGUAL_MODEL = Setting(
    "search.multilingual_model",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "The model that joins the default one when your language or your notes are not English: "
    "a Hugging Face name, a folder, or `none`.",
    "KNIGHT_MULTILINGUAL_MODEL",
)
EXTRA_FOLDERS: Setting[list[str]] = Setting(
    "search.extra_folders", [], "Other folders to search and read, shown as `@name/…`."
)
PROJECTS: Setting[dict[str, object]] = Setting(
    "projects", {}, "Folders of notes by name, for `--project`. Basic Memory's are known too."
)

# Agents, recall and capture

CONTEXT_LIMIT = Setting(
    "context.max_size", 0, "A lower limit than each agent's own on its context; 0 is none."
)

CAPTURE_ENABLED = Setting("capture.enabled", True, "Store each finished turn in a note.")
CAPTURE_SKIP_AGENTS = Setting[list[str]](
    "capture.skip_agents", [], "Agents whose turns are not stored."
)
CAPTURE_SKIP_FOLDERS = Setting[list[str]](
    "capture.skip_folders", [], "Nothing said in or below these folders is stored or imported."
)
RECALL_ENABLED = Setting("recall.enabled", True, "Offer agents the notes that bear on a prompt.")
RECALL_SKIP_AGENTS = Setting[list[str]]("recall.skip_agents", [], "Agents that get no recall.")
RECALL_SKIP_FOLDERS = Setting[list[str]](
    "recall.skip_folders", [], "Agents working in or below these folders get no recall."
)

SEALED = Setting[list[str]](
    "sealed",
    [],
    "Folders and repositories that no agent outside them learns of; see `knight seal`.",
)

# Learning

MIN_PATTERN_COUNT = Setting(
    "reflection.min_pattern_count", 2, "How often a lesson must recur to become a candidate."
)

# Heartbeat and notifications

HEARTBEAT_ENABLED = Setting("heartbeat.enabled", False, "Whether setup scheduled the heartbeat.")
HEARTBEAT_HOURS = Setting("heartbeat.interval_hours", 6, "Hours between heartbeats, 1 to 24.")
HEARTBEAT_TASKS = Setting(
    "heartbeat.tasks",
    ["reflection_analysis", "memory_scan", "log_compress"],
    "The optional tasks of a heartbeat. Index refresh and sync always run.",
)
NOTIFICATION_BACKEND = Setting("notifications.backend", "none", "`none` or `telegram`.")
TELEGRAM_ENABLED = Setting("notifications.telegram.enabled", False, "Send news to Telegram.")
TELEGRAM_TOKEN = Setting(
    "notifications.telegram.bot_token", "", "Better kept in `.env`.", "TELEGRAM_BOT_TOKEN"
)
TELEGRAM_CHAT = Setting(
    "notifications.telegram.chat_id", "", "The chat that gets the news.", "TELEGRAM_CHAT_ID"
)

# Doctor

DOCTOR_IGNORE = Setting[list[str]](
    "doctor.ignore", [], "Warnings to accept, as `check` or `check:file`; `*` is a wildcard."
)

# Chat

CHAT_MODEL = Setting("model.name", "claude-sonnet-5-6", "The model of `knight chat`.")
CHAT_MAX_TOKENS = Setting("model.max_tokens", 8096, "The longest reply in `knight chat`.")
