import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.workspace.secrets import has_mark, redact

# Assembled here, so that no scanner takes this file for a leak.
BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PREFIXES = ["sk-ant-api03-", "sk-proj-", "sk-", "sk_live_", "ghp_", "github_pat_", "glpat-", "hf_"]
PREFIXES += ["xoxb-12-", "AIza", "npm_", "ya29.", "123456789:AA", "gsk_", "whsec_"]
KINDS = ("password", "secret", "token", "webhook")
SHAPES = [prefix + BODY for prefix in PREFIXES] + [
    "AKIA" + "IOSFODNN7EXAMPLE",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n{BODY}==\n-----END RSA PRIVATE KEY-----",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}\n{BODY}",
]


@pytest.mark.parametrize("secret", SHAPES)
def test_a_credential_is_known_by_its_shape(secret):
    result = redact(f"Before.\nUse {secret}, then stop.\nAfter.")
    assert BODY not in result.text and "IOSF" not in result.text
    assert result.text.startswith("Before.\nUse «redacted")
    assert result.text.endswith(", then stop.\nAfter.")
    assert [held.line for held in result.held] == [2]


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("export DEMO_API_KEY={}", "madeupvaluehere"),
        ("STRIPE_KEY={} # live", "zq81kfmw02"),
        ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
        ('{{"apiKey": "{}"}}', "0f3a9c1e77b24d58"),
        ("token: {}", "550e8400-e29b-41d4-a716-446655440000"),
        ("password: {}", "swordfish"),
        ("password: {}", "$ecr3t!pass"),
        ("password: {}", "correct horse battery staple"),
        ("- **Password:** {} (router)", "hunter2!"),
        ("- **Wi-Fi password**: `{}`", "blue horse lamp"),
        ("My password is {}.", "Tr0ub4dor&3"),
        ("My password is {}.", "correct-horse-battery"),
        ("The password for the NAS is {} for now", "hunter22"),
        ("password for the router: {}", "swordfish"),
        ("wifi password {}", "Sunny2024day"),
        ("| Password | {} |", "hunter22"),
        ("| Site | Password | Note |\n|---|---|---|\n| NAS | `{}` | old |\n", "swordfish"),
        ("DB_PASS={}", "opensesame"),
        ("mysql --password={} db", "opensesame"),
        ("postgres://app:{}@db.example.com/main", "p@ss-word"),
        ("redis://:{}@localhost:6379", "opensesame"),
        ("curl -u admin:{} https://example.com", "opensesame"),
        ("Authorization: Bearer {}", "mF_9.B5f-4.1JqM"),
        ("Authorization: Basic {}", "dXNlcjpwYXNzd29yZA=="),
        ("https://example.com/feed?access_token={}", "9f8e7d6c5b4a3210"),
        ("https://hooks.slack.com/services/{}", "T0000/B0000/" + BODY),
        ("AccountName=x;AccountKey={}", BODY + "=="),
        ("the API key is {}", BODY),
        ("My bank PIN is {}.", "4821"),
        ("路由器密码是{}，别忘了", "abc12345"),
    ],
)
def test_a_credential_is_known_by_its_label(form, value):
    text = redact(form.format(value)).text
    assert has_mark(text)
    assert text in [form.format(f"«redacted {kind}»") for kind in KINDS]


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "id: 550e8400-e29b-41d4-a716-446655440000",
        "Never share a password. My password is stored in 1Password.",
        "The password is required, and the password reset takes 10 minutes.",
        "Password: use the one in the manager",
        "Passwords: rotate them every 90 days",
        "password: 1Password",
        "Changed the password on 2026-03-04",
        "The password is case-sensitive.",
        "See [Token handling](#token-handling) and the 1Password CLI2 guide.",
        "| Site | Password |\n|---|---|\n| NAS | in the manager |\n",
        "max_tokens: 4096 and the token budget is 200000",
        "The secret is patience. The key is consistency.",
        "API_KEY=$OPENAI_API_KEY and TOKEN=${GH_TOKEN} and SECRET=<your secret>",
        "ANTHROPIC_API_KEY=sk-ant-...",
        "token = get_token(user)",
        "password = os.environ['DB_PASSWORD']",
        "api_key: YOUR_API_KEY",
        "See task-management-for-busy-people-2024 and sk-learn.",
        "The bearer of bad news; Bearer authentication.",
        "https://example.com:8080/a@b and git@example.com:me/repo.git",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl",
        "Wrap a line in `<private>` tags to hide it.\nThis line stays.",
        "---\nprivate: false\n---\nprivate: true is the flag",
        "Close it with `</private>`.",
        "mysql -u root -p shop, then docker run -p 8080:80 and mkdir -p build/out2",
        "docker login -u sam -p $REGISTRY_PASSWORD; sshpass -p <password> ssh host",
        "def connect(password: str = None, token: Optional[str] = None): ...",
        "connect(user=user, password=db_password)",
        "DB_PASSWORD_FILE=/run/secrets/db and PASSWORD_MIN_LENGTH=12",
        "DB_PASSWORD=\nDB_PORT=5432",
        "Passwords are hashed with argon2id, not SHA256, since v2.1.",
        "Das Passwort steht im Tresor. Passwort vergessen?",
        "Order 1234 5678 9012 3456 came at 1712345678901234.",
        "https://docs.example.com/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        'fetch(url, { credentials: "include" })',
        "PWD=/home/me/project, and pin the version at 2024",
    ],
)
def test_look_alikes_pass(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a <private>x</private> b", "a «redacted private text» b"),
        ("a <PRIVATE>x\r\ny</Private> b", "a «redacted private text»\r\n b"),
        ("<private>x <private>y</private> z</private> b", "«redacted private text» b"),
        ("<private>x</private>\ny\n</private> b", "«redacted private text»" * 2 + "\n\n b"),
        ("---\na: b\n---\nx</private> b", "---\na: b\n---\n«redacted private text» b"),
        ("a <private>never\nclosed", "a «redacted private text»\n"),
        ("---\ntitle: a: b\nprivate: Yes\n---\nx", "«redacted private note»\n\n\n\n"),
        ("---\r\nprivate: 'true' # mine\r\n---\r\nx", "«redacted private note»\r\n\r\n\r\n"),
    ],
)
def test_private_text_is_held_back(text, shown):
    assert redact(text).text == shown


def test_generated_credentials_are_held_back_whole_and_a_second_pass_finds_nothing():
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/secret_filter.py"))
    cases = list(benchmark["cases"](benchmark["SHAPES"], seed=7, each=10))
    held = [text for *_, text, secret in cases if benchmark["is_held_back"](text, secret)]
    assert len(held) > 0.99 * len(cases)
    assert [text for text in held if redact(redact(text).text).held] == []


PIECES = [*SHAPES, "<private>", "</private>", "password: ", "x1y2z3", "\n", "\r\n", " ", '"', "İ"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_lines_keep_their_numbers_and_what_is_held_is_what_changed(text):
    result = redact(text)
    assert result.text.count("\n") == text.count("\n")
    assert (result.text != text) == bool(result.held)
    assert all(held.line == text.count("\n", 0, held.start) + 1 for held in result.held)


@pytest.mark.parametrize(
    "text",
    [
        'DriverManager.getConnection(url, "root", "Maple7703");',
        "The admin password is below.\n\nRiOBP4unqxm",
        "frobnicate 'w^vBx7a#Xv5r2sA' --now",
    ],
)
def test_a_password_in_an_unforeseen_place_is_known_by_its_looks(text):
    assert len(redact(text).held) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Inline `--password` can be seen by others. Prefer `--password-file`.",
        "- `gateway.auth.password`\n- `gateway.auth.token`",
        "Press **Ctrl+C** to stop; the account keeps replyToId and last30DaysCostUSD.",
        "printf '%s\\n' \"$RECOVERY_KEY\" | tool restore --key-stdin",
    ],
)
def test_documentation_about_credentials_passes(text):
    assert redact(text).text == text
