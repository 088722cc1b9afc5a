"""Japanese."""

NAMES = "japanese 日本語"
SCRIPT = "\u3041-\u30ff\u3400-\u9fff\U00020000-\U0002ebef"

STOP_WORDS = """の に は を が で と も へ か な だ た て し す る い ま 私 何 誰
です ます した から まで これ それ この その どこ どの いつ こと ある いる する ない"""

COURTESIES = "ありがとう ございます はい こんにちは 了解 続けて"
