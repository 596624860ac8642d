"""Guesses a text's language from its commonest words, and stems words in that language.

A wrong guess costs little. It only adds terms, beside those that every text gets.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from wamp_py.language.english import STOP_WORDS, word_set

ENGLISH = "english"
LONGEST_WORD = 40


class Language(NamedTuple):
    letters: str  # that few other languages use
    function_words: str


# By the name of its Snowball stemmer. Of languages that fit a text equally, the first is taken.
LANGUAGES = {
    "spanish": Language(
        "ñ¿¡áíóú",
        "el la los las un una unos unas de del y en que es son por para con mi mis su sus se le lo "
        "al está están qué quién dónde cuándo cómo cuál cuánto donde cuando muy pero tengo tiene",
    ),
    "french": Language(
        "çéèêàùœîô",
        "le la les un une des de du et en que qui est sont pour avec dans sur mon ma mes sa ses "
        "je j l il elle nous vous au aux ce ne pas ai où quand quel quelle comment combien chez",
    ),
    "german": Language(
        "äöüß",
        "der die das den dem des ein eine einen einem einer und ist sind war hat habe haben ich "
        "wir er sie es mit von zu zum zur im für auf bei nach aus nicht mein meine meinen meiner "
        "wer wo wann wie welche welcher warum",
    ),
    "portuguese": Language(
        "ãõçáêéíóú",
        "o os um uma de da dos das e em na nos nas que é são por para com meu minha seu sua "
        "não eu ao está quem onde quando como qual quanto tem",
    ),
    "italian": Language(
        "àèìòù",
        "il lo la gli le un una di del della dei delle e è che sono per con nel nella al alla "
        "mio mia miei ho ha non chi dove quando cosa quale quanto da",
    ),
    "dutch": Language(
        "",
        "de het een en van ik wij zijn heeft heb met voor op naar niet mijn dat te bij wie wat "
        "waar wanneer hoe welke",
    ),
    "swedish": Language(
        "åäö",
        "och att det en ett är har jag vi på för med av till inte min mitt mina som vem vad var "
        "när hur vilken",
    ),
    "danish": Language(
        "æøå", "og det en et er har jeg vi på med af til ikke min mit som hvem hvad hvor hvornår"
    ),
    "norwegian": Language(
        "æøå", "og det en et er har jeg vi på med av til ikke min mitt som hvem hva hvor når"
    ),
    "finnish": Language(
        "äö", "ja ovat oli ei se että minä minun hän kanssa mikä mitä missä kuka milloin kuinka"
    ),
    "turkish": Language(
        "ğışçöü", "bir ve bu için ile de da çok benim var yok ne nerede kim nasıl hangi mi mı"
    ),
    "polish": Language(
        "ąćęłńśźżó", "w z na się nie jest są że o od dla mój moja mam kto co gdzie kiedy jak czy"
    ),
    "czech": Language("ěřůčšžýáí", "v na se je jsou že z pro můj moje mám jsem kdo co kde kdy jak"),
    "hungarian": Language("őűáéíóöü", "az egy és hogy nem van volt ki mi hol mikor hogyan"),
    "romanian": Language(
        "ășțşţâî", "și în un o de la cu pe este sunt nu meu mea cine ce unde când"
    ),
    "catalan": Language("·àèòç", "el la els les un una de és amb per que meu meva qui què quan"),
    "indonesian": Language(
        "", "yang dan di ke dari ini itu dengan untuk saya tidak ada apa siapa mana kapan"
    ),
    "russian": Language(
        "ыэё",
        "и в во на с со у к о по за из от до для не что это я мы он она они мой моя мои мне меня "
        "кто где когда как какой какая какие сколько почему ли был была есть",
    ),
    "ukrainian": Language(
        "іїєґ", "і й в у на з до для не що це я ми він вона мій моя хто де коли як який скільки"
    ),
    "arabic": Language(
        "ةىيك", "في من على إلى عن مع هذا هذه هو هي أنا ما ماذا أين متى كيف هل كم التي الذي"
    ),
    "persian": Language("پچژگکی", "و در به از که این را با است من چه کجا کی"),
    "greek": Language(
        "",
        "ο η το οι τα του της των τον την και να σε στο στη στην με για από είναι μου τι πού πότε",
    ),
    "hindi": Language("", "का की के को में से पर है हैं था थी और मैं मेरा मेरी क्या कहाँ कब कौन कैसे"),
    "armenian": Language("", "և է են եմ իմ ով ինչ որտեղ երբ"),
    "tamil": Language("", "ஒரு மற்றும் என் நான் என்ன எங்கே யார் எப்போது"),
}
STEMMERS = (ENGLISH, *LANGUAGES)

# Where each script's code points end, and the stemmer that every word of that script gets.
_SCRIPTS = (
    ("\u0370", ENGLISH),
    ("\u0400", "greek"),
    ("\u0530", "russian"),
    ("\u0590", "armenian"),
    ("\u0600", None),
    ("\u0780", "arabic"),
    ("\u0900", None),
    ("\u0980", "hindi"),
    ("\u0b80", None),
    ("\u0c00", "tamil"),
    ("\u1e00", None),
    ("\u1f00", ENGLISH),
    ("\u2000", "greek"),
)


def usual_language(word: str) -> str | None:
    """The language that is assumed for the script of a word, if it has a stemmer."""
    return next((language for end, language in _SCRIPTS if word[0] < end), None)


def guess_language(words: Iterable[str]) -> str | None:
    """From words in lower case. None if nothing speaks for any language."""
    distinct, signs = set(words), _signs()
    english = len(distinct & STOP_WORDS)
    found = distinct & signs.keys()
    if not (letters := "".join(distinct)).isascii():
        found |= {f"-{letter}" for letter in set(letters)} & signs.keys()
    # In a long text, a sign or two are chance.
    needed = max(english + 1, min(5, len(distinct) // 8))
    if len(found) >= needed:
        votes = Counter(language for sign in found for language in signs[sign])
        if votes[likeliest := max(LANGUAGES, key=votes.__getitem__)] >= needed:
            return likeliest
    return ENGLISH if english else None


def is_english(words: Sequence[str]) -> bool:
    """Whether nothing in these lower-case words speaks for another language or script."""
    return all(word < "\u0250" for word in words) and guess_language(words) in (None, ENGLISH)


@cache
def function_words(language: str) -> frozenset[str]:
    return word_set(LANGUAGES[language].function_words.casefold())


@cache
def script_of(language: str) -> str | None:
    """Named by its usual language."""
    return usual_language(LANGUAGES[language].function_words)


@lru_cache(maxsize=1 << 12)
def stem_in(language: str, word: str) -> str:
    return str(_stemmer(language).stemWord(word)) or word if len(word) < LONGEST_WORD else word


@cache
def _stemmer(language: str) -> Any:
    if language == ENGLISH and find_spec("Stemmer"):  # the same rules in C, which a browser lacks
        return import_module("Stemmer").Stemmer(ENGLISH, 0)
    module = import_module(f"snowballstemmer.{language}_stemmer")
    return getattr(module, f"{language.title()}Stemmer")()


@cache
def _signs() -> dict[str, list[str]]:
    """The languages that each function word, and each letter after a hyphen, speaks for."""
    signs: dict[str, list[str]] = {}
    for name, language in LANGUAGES.items():
        for sign in (*function_words(name), *(f"-{letter}" for letter in language.letters)):
            signs.setdefault(sign, []).append(name)
    return signs
