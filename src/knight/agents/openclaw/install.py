"""Installing the plugin, and putting OpenClaw's settings back afterwards.

The connection's record keeps what each setting was before Knight changed it. The record is saved
before the first command of connect and deleted after the last of disconnect, and each command is
run only if the files show that it is needed. So either can be run again after any failure.
"""

import json
from pathlib import Path

from knight.agents.base import Check, Link
from knight.agents.openclaw.command import Profile, Values, require_program, value_of
from knight.agents.openclaw.copied_notes import FORERUNNERS, carry_over
from knight.workspace.launcher import launcher_path, plan_launcher
from knight.workspace.paths import knight_home, shorten
from knight.workspace.plan import Plan
from knight.workspace.text import read_bytes, to_json

PLUGIN = "knight"
_SHIPPED = Path(__file__).parents[2] / "openclaw" / "js"
_MANIFEST = "openclaw.plugin.json"

_ENTRIES = "plugins entries"
_ENTRY = f"{_ENTRIES} {PLUGIN}"
_SLOT = "plugins slots memory"
_CORE = f"{_ENTRIES} memory-core enabled"
_GRANTS = {f"{_ENTRY} enabled": True, f"{_ENTRY} hooks allowConversationAccess": True}


def mode_of(config: object) -> str:
    """The plugin's mode."""
    return str(value_of(config, f"{_ENTRY} config mode") or "archive")


def plugin_files(mode: str) -> dict[str, bytes]:
    """The plugin as it is installed.

    Only a plugin of kind `memory` can hold the slot, and OpenClaw switches such a plugin off
    while another holds it. So the manifest depends on the mode.
    """
    files = {path.name: path.read_bytes() for path in sorted(_SHIPPED.glob("*.js*"))}
    if mode != "archive":
        files[_MANIFEST] = to_json(json.loads(files[_MANIFEST]) | {"kind": "memory"}).encode()
    return files


def plan_install(plan: Plan, link: Link, earlier: Link | None) -> None:
    """Plan the plugin, its permission, its settings and the slot. `earlier` is the last link."""
    require_program()
    profile = Profile(link.variables)
    config = profile.config()
    stored = value_of(config, f"{_ENTRY} config projectPath")
    if earlier and earlier.variables == link.variables:
        link.notes.update(earlier.notes)
        # Where the last connect failed before it stored the settings, they are in its record.
        settings = {} if stored else _noted(link, "settings")
    else:
        lost = (profile.plugins / PLUGIN).exists()
        found = _guessed(config) if lost else {_ENTRY: value_of(config, _ENTRY)}
        link.notes.update(before=found, absent=_absent(config))
        settings = carry_over(plan, config)
    before = _noted(link, "before")
    settings |= value_of(config, f"{_ENTRY} config") or {}
    settings |= {"projectPath": str(link.root)}
    mode = settings.setdefault("mode", "archive")

    wanted = _wanted(config, before, mode)
    for key in wanted:
        before.setdefault(key, value_of(config, key))
    own = {f"{_ENTRY} config {key}": value for key, value in settings.items()}
    wanted |= _GRANTS | own
    link.notes.update(before=before, settings=settings)

    staged, files = knight_home() / "openclaw-plugin", plugin_files(mode)
    for name, data in files.items():
        plan.write(staged / name, data)

    def install() -> None:
        flags = _switches(profile.config())
        if not _is_installed(profile, files):
            profile.run("plugins", "install", str(staged), "--force", "--accept-capabilities")
        if before.get(_ENTRY) and profile.differing(own):
            # OpenClaw locks settings that it met without their plugin, until it next checks.
            profile.run("plugins", "enable", PLUGIN)
        # Installing a memory plugin switches off the others, which holding the slot does anyway.
        flipped = {key: flags.get(key) for key in _switches(profile.config())}
        profile.set(_pruned(profile.config(), flipped | wanted, []))

    plan_launcher(plan)  # ahead of a step that can fail, as other agents need it too
    if plan.preludes or profile.differing(wanted) or not _is_installed(profile, files):
        plan.then(
            f"install the plugin in {mode} mode with `openclaw`, which takes a while", install
        )


def plan_removal(plan: Plan, link: Link) -> None:
    """Plan to uninstall the plugin and give each setting that Knight changed its old value."""
    profile = Profile(link.variables)
    config = profile.config()
    before = _noted(link, "before") or _guessed(config)
    if value_of(config, _SLOT) not in (PLUGIN, None, "memory-core", before.get(_SLOT)):
        before.pop(_SLOT, None)  # the user has chosen another memory plugin since
        before.pop(_CORE, None)
    entry = before.pop(_ENTRY, None)
    absent = link.notes.get("absent")
    installed = profile.plugins / PLUGIN

    def remove() -> None:
        if installed.exists():
            profile.run("plugins", "uninstall", PLUGIN, "--force")
        # Uninstalling leaves `enabled: false` behind, and a patch only merges.
        left = value_of(profile.config(), _ENTRY) or {}
        values = before | {_ENTRY: entry and dict.fromkeys(left) | entry}
        if entry == left:
            del values[_ENTRY]
        profile.set(_pruned(profile.config(), values, absent if isinstance(absent, list) else []))

    staged = knight_home() / "openclaw-plugin"
    for path in [*staged.glob("*"), staged]:
        plan.delete(path)
    if installed.exists() or profile.differing(before | {_ENTRY: entry}):
        require_program()
        plan.first("remove the plugin and restore the settings with `openclaw`", remove)


def check_install(link: Link) -> list[Check]:
    """Whether the plugin is there and current, may see conversations, and has the slot it needs."""
    profile = Profile(link.variables)
    config = profile.config()
    mode, allowed = mode_of(config), value_of(config, "plugins allow")
    executable = value_of(config, f"{_ENTRY} config executable")
    off = value_of(config, "plugins enabled") is False or (allowed and PLUGIN not in allowed)
    off = off or PLUGIN in (value_of(config, "plugins deny") or ())
    slot = {_SLOT: PLUGIN, _CORE: False} if mode != "archive" else {}
    connect = "Run `knight connect openclaw`."
    faults = [
        ("server", off, "`plugins` switches Knight off", f"Allow {PLUGIN} under `plugins`."),
        (
            "server",
            not _is_installed(profile, plugin_files(mode)),
            f"the plugin is missing, out of date or not installed for {mode} mode",
            connect,
        ),
        ("server", profile.differing(slot), f"{mode} mode needs the memory slot", connect),
        (
            "server",
            not (executable or launcher_path().exists()),
            f"{shorten(launcher_path())}, which the plugin runs, is missing",
            connect,
        ),
        ("hooks", profile.differing(_GRANTS), "the plugin is off or lacks its permission", connect),
        (
            "context",
            value_of(config, f"{_ENTRY} hooks allowPromptInjection") is False,
            "the plugin may not add the red lines and rules to a prompt",
            f"Run `openclaw config unset plugins.entries.{PLUGIN}.hooks.allowPromptInjection`.",
        ),
    ]
    return [
        Check("openclaw", part, False, profile.config_path, f"OpenClaw: {problem}.", fix)
        if fault
        else Check("openclaw", part, True, profile.config_path)
        for part, fault, problem, fix in faults
    ]


def _wanted(config: object, before: Values, mode: str) -> Values:
    """The settings outside Knight's own entry that the mode needs."""
    present = [name for name in FORERUNNERS if value_of(config, f"{_ENTRIES} {name}") is not None]
    wanted: Values = {f"{_ENTRIES} {name} enabled": False for name in present}
    if mode != "archive":
        # The slot is not enough: memory-core stays loaded for dreaming, and its tools then win.
        return wanted | {_SLOT: PLUGIN, _CORE: False}
    holder = value_of(config, _SLOT)
    if holder == PLUGIN:
        holder = before.get(_SLOT)
        wanted |= {_SLOT: holder, _CORE: before.get(_CORE)}
    return wanted | ({_SLOT: None, _CORE: None} if holder in FORERUNNERS else {})


def _guessed(config: object) -> Values:
    """With the record lost, OpenClaw's defaults stand in for the earlier settings."""
    return dict.fromkeys([_ENTRY, *([_SLOT, _CORE] if value_of(config, _SLOT) == PLUGIN else [])])


def _is_installed(profile: Profile, files: dict[str, bytes]) -> bool:
    return all(read_bytes(profile.plugins / PLUGIN / name) == data for name, data in files.items())


def _switches(config: object) -> Values:
    keys = (f"{_ENTRIES} {name} enabled" for name in value_of(config, _ENTRIES) or ())
    return {key: value_of(config, key) for key in keys}


def _absent(config: object) -> list[str]:
    return [key for key in (_ENTRIES, "plugins slots", "plugins") if value_of(config, key) is None]


def _pruned(config: object, values: Values, absent: list[str]) -> Values:
    """The values, and None for each entry, or holder that was `absent`, that they leave empty."""
    values = dict(values)
    entries = {key.removesuffix(" enabled") for key in values if key.endswith(" enabled")}
    for holder in (*entries, *absent):
        below = {
            f"{holder} {key}": value for key, value in (value_of(config, holder) or {}).items()
        }
        below |= {key: value for key, value in values.items() if key.startswith(f"{holder} ")}
        if all(value is None for value in below.values()):
            values[holder] = None
    return values


def _noted(link: Link, name: str) -> Values:
    found = link.notes.get(name)
    return dict(found) if isinstance(found, dict) else {}
