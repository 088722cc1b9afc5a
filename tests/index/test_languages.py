"""The module of each language, and what is read from them."""

import importlib
import pkgutil

import pytest

from knight.language import en
from knight.language.cues import codes, cues, word_set
from knight.language.identify import UNKNOWN, language_of
from knight.language.statements import split_statements
from knight.language.terms import content_terms, is_courtesy


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The war was over when he came to die", "en"),
        ("docker compose up", "en"),
        ("What does 面条 mean on a menu?", "en"),
        ("Ich brauche ein Gedicht über den Herbst", "de"),
        ("用 pnpm install 安装依赖", "zh"),
        ("Где мой паспорт?", "ru"),
        ("Kızım perşembe günleri yüzmeye gidiyor", UNKNOWN),
        ("The café has a naïve résumé", "en"),
        ("ᚠᚢᚦ ᚨᚱᚲ", UNKNOWN),
    ],
)
def test_a_text_is_known_by_its_script_and_stop_words(text, code):
    assert language_of(text) == code


def test_stop_words_are_those_of_the_texts_own_language():
    assert content_terms("Wo war die Brille?") == ["brill"]
    assert content_terms("When was the war?") == ["war"]
    assert content_terms("我的猫叫什么") == ["猫叫"]


@pytest.mark.parametrize("text", ["ok, thanks!", "Danke, mach weiter", "好的，谢谢", "Спасибо"])
def test_courtesies_are_known_in_every_language(text):
    assert is_courtesy(text)
    assert not is_courtesy(f"{text} penicillin")


def test_every_language_has_a_name_and_stop_words():
    assert list(cues("NAMES")) == list(cues("STOP_WORDS")) == codes()
    assert word_set("NEGATIONS", "de") < word_set("NEGATIONS")


def test_a_misspelt_cue_is_an_error():
    with pytest.raises(LookupError, match="STOPWORDS"):
        cues("STOPWORDS")


@pytest.mark.parametrize("code", ["de", "zh"])
def test_the_complete_languages_have_every_topic_of_english(code):
    def topics(package):
        return {module.name for module in pkgutil.iter_modules(package.__path__)}

    assert topics(importlib.import_module(f"knight.language.{code}")) == topics(en)


@pytest.mark.parametrize(
    ("sentence", "category"),
    [
        ("Nein, wir benutzen hier pnpm.", "correction"),
        ("Hör auf, meine Commit-Nachrichten umzuschreiben.", "correction"),
        ("Nimm pnpm statt npm.", "correction"),
        ("Antworte mir bitte immer auf Deutsch.", "preference"),
        ("Ich trinke lieber Tee als Kaffee.", "preference"),
        ("Wir haben uns für Postgres entschieden.", "decision"),
        ("Erinnere mich am 3. Mai an die Steuer.", "task"),
        ("Übrigens, ich bin gegen Penicillin allergisch.", "fact"),
        ("Merk dir, dass der Zähler im Keller hängt.", "fact"),
        ("Nicht auf main pushen!", "correction"),
        ("Ich will, dass du immer erst die Tests ausführst.", "preference"),
        ("Lass uns bei SQLite bleiben.", "decision"),
        ("Nicht schlecht, das gefällt mir.", None),
        ("Mach dir keine Sorgen darum.", None),
        ("Mag ich Tee?", None),
        ("Der Test schlägt immer noch fehl.", None),
        ("Schreib ein Gedicht über den Herbst.", None),
        ("Nimm diesmal npm statt pnpm.", None),
        ("不对，我们用 pnpm。", "correction"),
        ("别再改我的提交信息了。", "correction"),
        ("不要用 npm，用 pnpm。", "correction"),
        ("以后请用中文回答。", "preference"),
        ("我不喜欢香菜。", "preference"),
        ("我们决定用 Postgres。", "decision"),
        ("下周三提醒我交房租。", "task"),
        ("对了，我对青霉素过敏。", "fact"),
        ("记住，备用钥匙在花盆下面。", "fact"),
        ("不要直接推到 main。", "correction"),
        ("我希望你每次都先跑测试。", "preference"),
        ("那就继续用 SQLite 吧。", "decision"),
        ("不要担心这个问题。", None),
        ("我对什么过敏？", None),
        ("我喜欢喝茶吗", None),
        ("帮我写一首关于秋天的诗。", None),
        ("这个测试总是失败。", None),
        ("这次用 npm，不要用 pnpm。", None),
    ],
)
def test_statements_are_found_in_german_and_chinese(sentence, category):
    assert split_statements(sentence) == [(category, sentence)]


def test_chinese_sentences_are_cut_without_spaces():
    assert split_statements("看看日志。再跑一次。我住在杭州。") == [
        (None, "看看日志。再跑一次。"),
        ("fact", "我住在杭州。"),
    ]
