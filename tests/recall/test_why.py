from tests.files import captured, put

QUESTION = "How are the thumbnails resized?"
WRONG = "Thumbnails are resized with ImageMagick, because it is installed."


def test_why_names_a_line_that_forget_removes(talk, knight, root, shop):
    talk(shop).say("Resize the product thumbnails", f"{WRONG}\n\nThey are 200 wide.", "thumbs.py")
    assert WRONG in talk(shop).ask(QUESTION)
    [delivery] = knight("why", "--last", "1", "--json").json
    assert (delivery["prompt"], delivery["repository"]) == (QUESTION, "example.com/us/shop")
    [line] = [line for line in delivery["lines"] if WRONG in line["text"]]
    assert line["id"] in knight("why").out
    knight("forget", line["id"])
    assert WRONG not in captured(root) + knight("why").out + talk(shop).ask(QUESTION)


def test_every_line_of_a_brief_can_be_forgotten(talk, knight, root, shop):
    reply = f"{WRONG}\n\nRun it so:\n\n```sh\nmake thumbs\n```"
    talk(shop).say("Resize the product thumbnails", reply, "thumbs.py", {"Crop them": "pending"})
    assert "make thumbs" in talk(shop).start()
    while ids := [it["id"] for it in knight("why", "--json").json[0]["lines"] if it["id"]]:
        knight("forget", ids[-1])
    assert not any(word in captured(root) for word in ("thumb", "Crop"))


def test_why_explains_silence_and_keeps_to_a_repository(talk, knight, root, shop, blog):
    assert "No agent has been given anything" in knight("why").out
    put(root, {"office.md": "- The plotter is in room 5.\n"})
    talk(shop).ask("push and create a PR")
    talk(blog).ask("Restyle the archive page")
    assert "routine request" in knight("why", "--in", shop).out
    assert "archive" not in knight("why", "--in", shop).out


def test_the_record_holds_no_text(talk, hub, shop):
    talk(shop).say("Resize the product thumbnails", WRONG, "thumbs.py")
    assert talk(shop).ask(QUESTION)
    records = "".join(path.read_text() for path in hub.workspace.state.given.iterdir())
    assert records
    assert "humb" not in records
