from wamp_py.tools.lean import lean


def texts_shown(*entries):
    listed = [{"text": text, "relevance": score, "tags": [tag]} for text, score, tag in entries]
    return [entry["text"] for entry in lean({"ok": True, "entries": listed})["entries"]]


def test_a_far_weaker_match_is_left_out_unless_it_may_answer_a_turn_that_is_shown():
    weak = ("reply", 0.3, "assistant"), ("other note", 0.3, "food")
    assert texts_shown(("note", 0.9, "food"), *weak) == ["note"]
    assert texts_shown(("question", 0.9, "user"), *weak) == ["question", "reply"]
