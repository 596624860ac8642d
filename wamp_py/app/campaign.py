"""The sample campaign, The Drowned Bell: seven weeks of a table's notes, all invented."""

from typing import NamedTuple

from wamp_py.memory.call import CallerKind


class Note(NamedTuple):
    key: str
    days_ago: float
    tags: str
    text: str
    by: CallerKind = "scribe"
    pinned: bool = False
    supersedes: str | None = None


# The first two share no keyword with their answers; the answer to the third has been superseded.
QUERIES = ("Who got injured?", "What do the monsters fear?", "How do we reach the abbey?")

NOTES = (
    Note(
        "job",
        48.2,
        "quest",
        "Reeve Aldous Penhallow hired us to find out why the bell of the sunken abbey has begun "
        "ringing again. Two hundred silver, on proof.",
        by="person",
        pinned=True,
    ),
    Note(
        "town",
        48.1,
        "places",
        "Sallow Reach is a town on stilts at the edge of the salt marsh. Every door has a notch "
        "for the height of the great flood.",
        by="tool",
    ),
    Note(
        "party",
        47.9,
        "party",
        "The company: Wren the fowler, Brother Oduya, Tam Birchall, who says he is a locksmith, "
        "and a mule named Bishop.",
        by="person",
    ),
    Note(
        "loan",
        41.3,
        "people, bargains",
        "We borrowed forty silver from Mother Quill to buy a punt. She wants it repaid with "
        "interest by the spring tide.",
    ),
    Note(
        "causeway",
        41.1,
        "places",
        "The old causeway is the way to the abbey. It stands clear of the water for three hours "
        "at low tide.",
    ),
    Note(
        "ferrywoman",
        40.8,
        "people",
        "Ketta Marl runs the ferry and knows every channel. She will not go out after dark, and "
        "will not say why.",
    ),
    Note(
        "wights",
        34.2,
        "creatures",
        "Reed wights rise from the pools when the bell rings. They walk towards the town and "
        "sink again at dawn.",
        by="tool",
    ),
    Note(
        "rosemary",
        34.1,
        "creatures, clues",
        "The wights are terrified of burning rosemary. The creatures fled from a single sprig.",
    ),
    Note(
        "key",
        33.8,
        "treasure",
        "Tam found a green bronze key inside a heron's nest. The bow is shaped like a wave.",
        by="person",
    ),
    Note(
        "ledger",
        27.3,
        "clues",
        "The parish ledger lists thirty-one monks on the night of the flood, and only thirty "
        "graves.",
        by="tool",
    ),
    Note(
        "lantern",
        27.1,
        "treasure",
        "The pilgrim's lantern burns under water, but only while its bearer hums.",
    ),
    Note(
        "rule",
        26.8,
        "table",
        "House rule: a natural 1 in deep water means you drop whatever is in your left hand.",
        by="person",
    ),
    Note(
        "chandler",
        20.3,
        "people, clues",
        "The chandler has sold nine pounds of candles this month to a stranger with wet sleeves.",
    ),
    Note(
        "collapse",
        20.1,
        "places",
        "The storm took the causeway. The only way to the abbey now is by boat, through Widow's "
        "Gut.",
        by="tool",
        supersedes="causeway",
    ),
    Note(
        "promise",
        19.8,
        "people, bargains",
        "Ketta will pilot us through the Gut if we bring back her brother's ring. He rowed out "
        "to the abbey last autumn.",
    ),
    Note(
        "crypt",
        13.3,
        "places, clues",
        "Under the chapter house is a dry crypt, behind a door with a wave carved over the lock.",
    ),
    Note(
        "ribs",
        13.1,
        "party",
        "Oduya was badly hurt when the belfry stair gave way: two broken ribs and a wounded leg.",
    ),
    Note(
        "lantern again",
        12.8,
        "treasure",
        "The pilgrim's lantern keeps burning under water as long as its bearer hums.",
        by="tool",
    ),
    Note(
        "monk",
        6.3,
        "people, quest",
        "Brother Anselm, the thirty-first monk, is alive after ninety years. He rings the bell "
        "as a warning: the sea wall is failing.",
        by="tool",
    ),
    Note(
        "wall",
        6.1,
        "clues, quest",
        "The money raised for the sea wall went into the reeve's new granary. Wren has the "
        "mason's receipts.",
    ),
    Note(
        "ring",
        1.2,
        "treasure, bargains",
        "We have the ring. Ketta's brother left it on the altar, with a note that says he has "
        "gone to mend the sluice.",
    ),
    Note(
        "next",
        1.1,
        "quest, table",
        "Next session: the spring tide is four days off. Warn the town, or go after the sluice "
        "first?",
        by="person",
    ),
)

# Source, type, target.
RELATIONS = (
    ("monk", "answers", "job"),
    ("monk", "explains", "ledger"),
    ("monk", "explains", "chandler"),
    ("monk", "was found in", "crypt"),
    ("wall", "confirms", "monk"),
    ("wall", "threatens", "town"),
    ("key", "opens", "crypt"),
    ("wights", "threatens", "town"),
    ("rosemary", "repels", "wights"),
    ("promise", "was made with", "ferrywoman"),
    ("collapse", "led to", "promise"),
    ("ring", "fulfils", "promise"),
    ("ring", "was found in", "crypt"),
)
