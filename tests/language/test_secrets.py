import pytest

from wamp_py.language.secrets import MASK, mask_json, mask_text

# Built from parts, so that no secret scanner takes this file for a leak.
TAIL = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("My card is {}, expiring 04/29", "4111 1111 1111 1111"),
        ("card:{}.", "5555-5555-5555-4444"),
        ("{} is the Amex", "3782 822463 10005"),
        ("pay with {}", "4242424242424242"),
        ("In 2024 {} was stolen", "4111 1111 1111 1111"),
        ("Visa {} 12/27", "4111 1111 1111 1111"),
        ("use {} for the demo", f"sk-proj-{TAIL}"),
        ("{}", f"ghp_{TAIL}"),
        ("aws id {}!", "AKIA" + "IOSFODNN7EXAMPLE"),
        ("stripe: {}", f"sk_live_{TAIL}"),
        ("cookie {}", f"eyJ{TAIL}.{TAIL}.{TAIL}"),
        ("Authorization: Bearer {}", TAIL),
        ("a\n{}\nb", f"-----BEGIN RSA PRIVATE KEY-----\n{TAIL}\n-----END RSA PRIVATE KEY-----"),
        ("postgres://ada:{}@db.example/shop", "s3cr3t"),
        ("My password is {}.", "hunter2"),
        ("the wifi password is {}, ask at the desk", "swordfish"),
        ("My password is {}.", "butterfly"),
        ("Password: {}", "Tr0ub4dor&3"),
        ("The password for the guest network is {}", "Tr0ub4dor&3"),
        ("password was changed to {} today", "blue-Heron"),
        ("login ada, password {}", "hunter22"),
        ('my password is "{}" for now', "correct horse battery"),
        ("The passphrase is {}. Keep it.", "correct horse battery staple"),
        ("DB_PASSWORD={}", "letmein"),
        ('{{"api_key": "{}"}}', "abcdefgh"),
        ("The API key is {}", "9f8e7d6c5b4a"),
        ("token={}", TAIL),
        ("The wifi password is {}", "correct horse battery staple"),
        ("sshpass -p '{}' ssh a@b", "blue moon 77"),
        ("postgres://app:{}@db/x", "p@ss/w0rd9"),
        ("docker login -u me -p {} reg.example", "Zq81mmTT0"),
        ("use {} as the password", "Hx7!vQ2mm"),
        ("my PIN's {}", "4821"),
        ("Her PIN is {}.", "4821"),
        *(("Use {} now", prefix + TAIL) for prefix in ("sk-ant-", "xai-", "hf_", "AIza", "glrt-")),
        ("Use {} now", f"newissuer_live_{TAIL}"),
        ("AccountName=demo;AccountKey={};EndpointSuffix=example.net", f"{TAIL}+/{TAIL}=="),
        ("Server=db;User Id=sa;Password={};Encrypt=true", "Gr33n!x"),
        ("https://x.blob.example/a?sv=2024&sig={}&sp=r", f"{TAIL}%3D"),
        ("https://hooks.slack.com/services/{}", f"T0123/B0456/{TAIL}"),
        ("https://{}@git.example/a.git", TAIL),
        ("https://me.example/#sync={}", f"1.{TAIL}"),
        ("aws_secret_access_key = {}", f"{TAIL}/a+b"),
        ("export STRIPE_WEBHOOK_SECRET='{}'", TAIL),
        ("Here is my new key, keep it safe: {}", TAIL),
        ("Use {} as the token.", TAIL),
        ("curl -s -u ada:{} https://api.example", "hunter2"),
        ("mysql -u root -p{} shop", "hunter2"),
        ("psql --password {} --host db", "hunter22"),
        ("Authorization: Basic {}", "YWRhOmh1bnRlcjI="),
        ("<password>{}</password>", "sunflower"),
        ("Wifi password: {}\nRoom 4", "sunflower"),
        ("Wifi password:\n{}\nRoom 4", "sunflower"),
        ("Room 4\n**Passphrase:** {}", "blue-42"),
        ("Mon mot de passe est {}", "bleu-42"),
        ("I changed my password to {}.", "sunflower"),
        ("user: ada, pass: {}", "hunter22"),
        ("| Host | Password | Room |\n|---|---|---|\n| nas | {} | attic |", "in a teapot"),
        ("Logins\n\nHost | **PIN**\n:-- | --\nsafe | {}\n\nOther | 2041", "7731"),
        ('site,Admin password,note\r\nshop,"{}",old\r\nbank,,new', "a,b 9!"),
        ("Password;Site\n{};shop", "plum"),
        ("Service\tAPI key\nmaps\t{}\n", "abcdefgh"),
        ("shop\nPassword: {}\nRoom: attic", "under the sea"),
        ("shop\nAdmin password: {}", "get(it) 'now"),
        ("Guest wifi password: {}", "Red Kite 77!"),
        ("İİİ password: {}", "hunter2"),
        ("{}", "-----BEGIN PRIVATE KEY-----\nMIIE"),
        ("Signed in with {}", "eyJhbGciOiJI.eyJzdWIiOiIx.SflKxwRJSMeK"),
    ],
)
def test_a_secret_is_masked_and_the_words_around_it_stay(template, secret):
    assert mask_text(template.format(secret)) == template.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Order 1234 5678 9012 3456 shipped on 2024-03-15 at 14:30",
        "Not a card, by its check digit: 4111 1111 1111 1112",
        "Logged at 1700000000004, ISBN 9780306406157",
        "Call +44 20 7946 0958 or 555-867-5309 about INV-2041",
        "Pi is 3.4111111111111111 here, the budget 1,250,000.00",
        "The years 2019 2020 2021 2022 were good",
        "id 550e8400-e29b-41d4-a716-446655440000, commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "She uses a password manager and her password is stored in it",
        "The password is too short. Password reset is on Friday",
        "A password is required. Her password was changed.",
        "The password was changed 2024-03-15",
        "The API key is rotated every 90 days",
        "The secret is patience; a token of thanks; pin the map; spin 360",
        "We use sk-learn-for-everything and https://example.com:8080/a@b",
        "Bowling pin is 38cm. The LED's pin is 13",
        "My password is wrong, so I reset it. You need a password to continue.",
        "api_key = os.environ['KEY']",
        "password: <your password>",
        "def login(user: str, password: str): self.password = password",
        "token = get_token(user); password: ${{ secrets.DB }}; PASSWORD=$DB_PASSWORD",
        "postgres://ada:${PASSWORD}@db.example/shop and ssh://git@host.example:22/a",
        "The cache key is user_profile_v2_2024, and max_tokens=4096",
        "PWD=/home/ada/shop, private_key: ~/.ssh/id_ed25519",
        f"The public key is ssh-ed25519 AAAAC3{TAIL}",
        f"integrity sha512-{TAIL}{TAIL}==",
        f"The key figures are in https://docs.example/d/1{TAIL}/edit",
        "password: required",
        "| Field | Password |\n|---|---|\n| login | required |",
        "It asks for a name, password, and town\nThen it waits, and goes on",
        "connect(host, password, port)\nlisten(host, backlog, port)",
        "class Login:\n    password: str = None",
        "Password: kept in the safe",
        "Boarding pass: gate 14. The author is Le Guin",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_text(text) == text


def test_json_is_masked_by_value_and_by_name():
    value = {
        "note": ["card 4242424242424242"],
        "login": {"apiKey": "abc", "password": 1234, "hasPassword": True},
        "card": 4242424242424242,
        "tokens": 512,
        "when": 1700000000004,
    }
    assert mask_json(value) == {
        "note": [f"card {MASK}"],
        "login": {"apiKey": MASK, "password": MASK, "hasPassword": True},
        "card": MASK,
        "tokens": 512,
        "when": 1700000000004,
    }


def test_masking_twice_changes_nothing_more():
    once = mask_text(f"password: hunter2, API key: sk-{TAIL}")
    assert mask_text(once) == once == f"password: {MASK}, API key: {MASK}"
