import json
import os
import socket
import subprocess
import sys

import pytest

from knight.hub import Hub
from knight.index.embedding import embeddings
from tests.files import put

NOTES = {
    "food.md": "- I never eat meat or fish\n- Shops close at six\n",
    "car.md": "The tyres were changed in spring.\n",
}


def best(hub, query, **options):
    return hub.search.search(query, **options)["results"][0]["file_path"]


def test_a_note_just_saved_is_found_by_meaning(root, with_model, hub):
    put(root, NOTES)
    found = hub.search.search("vegetarian dinner")
    assert (found["mode"], found["notices"]) == ("hybrid", [])
    assert found["results"][0]["content"] == "- I never eat meat or fish"
    put(root, {"pet.md": "Our puppy needs a walk."})
    assert best(hub, "dog", search_type="vector") == "pet.md"
    assert hub.search.search("dog", search_type="vector", min_similarity=0.99)["results"] == []


def test_an_edit_embeds_one_passage_and_a_move_none(root, with_model, knight):
    put(root, NOTES)
    assert knight("index", "--no-embed", "--json").json["embedded"] == 0
    assert knight("index", "--json").json["newly_embedded"] == 3
    put(root, {"food.md": NOTES["food.md"].replace("six", "seven")})
    assert knight("index", "--json").json["newly_embedded"] == 1
    os.rename(root / "car.md", root / "van.md")
    report = knight("index", "--json").json
    assert (report["newly_embedded"], report["embedded"]) == (0, 3)


def test_scores_do_not_depend_on_the_order_of_indexing(root, with_model, hub):
    for name, text in NOTES.items():
        put(root, {name: "Something else entirely"})
        hub.search.index()
        put(root, {name: text})
    updated = hub.search.search("vegetarian shops")
    hub.index.purge()
    assert hub.search.search("vegetarian shops") == updated
    hub.search.index(rebuild=True)
    assert hub.search.search("vegetarian shops") == updated


def test_a_large_backlog_is_left_to_index_and_the_newest_goes_first(
    root, with_model, hub, monkeypatch
):
    monkeypatch.setattr(embeddings, "SMALL_BACKLOG", 20)
    put(root, {"z.md": "\n".join(f"- invoice {n}" for n in range(40)), **NOTES})
    os.utime(root / "z.md", (1e9, 1e9))
    found = hub.search.search("vegetarian dinner")
    assert found["results"][0]["file_path"] == "food.md"
    assert "only by keyword so far" in found["notices"][0]
    assert Hub(root).search.index()["newly_embedded"] == 43 - embeddings.FEW


def test_a_repeated_line_does_not_crowd_out_a_nearer_one(root, with_model, hub):
    put(root, {"log.md": "- Fed the hamster\n" * 1000})
    hub.search.index()
    put(root, {"pet.md": "Our puppy needs a walk."})
    assert best(hub, "dog", search_type="vector") == "pet.md"


def test_two_processes_embed_each_passage_once(root, with_model):
    put(root, {f"{n}.md": f"Invoice {n}" for n in range(600)})
    command = [sys.executable, "-m", "knight", "index", "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    reports = [json.loads(run.communicate()[0]) for run in runs]
    assert sum(report["newly_embedded"] for report in reports) == 600
    assert sum(report["updated"] for report in reports) == 600
    assert [report["embedded"] for report in reports] == [600, 600]


@pytest.mark.parametrize("change", [{"pooling": "cls"}, {"passage_prefix": "passage: "}])
def test_changing_the_model_embeds_again(root, with_model, hub, change):
    put(root, NOTES)
    hub.search.index()
    put(root, {"knight.config.json": json.dumps({"search": change})})
    hub.workspace.reload()
    assert hub.search.statistics()["embedded"] == 0
    assert hub.search.index()["newly_embedded"] == 3
    assert best(hub, "vegetarian dinner") == "food.md"


def test_any_texts_can_be_embedded(root, with_model, hub, monkeypatch):
    cat, kitten, tax = hub.index.embed(["cat", "kitten", "tax return"])
    assert cat @ cat == pytest.approx(1) and cat @ kitten > cat @ tax
    assert (Hub(root).index.embed(["cat"])[0] == cat).all()
    monkeypatch.setenv("KNIGHT_MODEL", "none")
    assert hub.index.embed(["cat"]) is None


def test_a_broken_model_leaves_keyword_search(root, tmp_path, knight, monkeypatch):
    put(root, NOTES)
    put(tmp_path, {"model/model.onnx": "junk", "model/tokenizer.json": "{}"})
    monkeypatch.setenv("KNIGHT_MODEL", str(tmp_path / "model"))
    run = knight("search", "tyres")
    assert "car.md" in run.out and "keyword only" in run.err and "does not load" in run.err
    assert "does not load" in knight("index").err


def test_a_model_that_fails_on_one_question_leaves_keyword_search(
    root, tmp_path, model_folder, monkeypatch
):
    # The tokenizer knows one word more than the weights do.
    tokenizer = json.loads((model_folder / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    vocabulary["zorbing"] = len(vocabulary)
    put(tmp_path, {"model/tokenizer.json": json.dumps(tokenizer)})
    (tmp_path / "model/model.onnx").symlink_to(model_folder / "onnx/model_quantized.onnx")
    monkeypatch.setenv("KNIGHT_MODEL", str(tmp_path / "model"))
    put(root, NOTES)
    search = Hub(root).search.search
    found = search("zorbing tyres")
    assert found["results"][0]["file_path"] == "car.md"
    assert "keyword only" in found["notices"][0] and "does not run" in found["notices"][0]
    assert search("tyres")["mode"] == "hybrid"


def test_offline_the_download_is_tried_once(root, home, monkeypatch):
    put(root, NOTES)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"HOME": str(home), "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        command = [sys.executable, "-m", "knight", "search", "tyres", "--workspace", root]
        runs = [subprocess.run(command, env=env, capture_output=True, text=True) for _ in range(2)]
    assert all("car.md" in run.stdout and "keyword only" in run.stderr for run in runs)
    assert ["Downloading" in run.stderr for run in runs] == [True, False]
