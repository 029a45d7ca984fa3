import pytest

from outclass.datasets.language import is_english
from outclass.datasets.sampling import partition
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.runtime.sentences import Sentence
from outclass.runtime.words import tokenize

ENGLISH = ["play some jazz", "will it rain tomorrow", "wake me at seven", "where is my parcel"]
GERMAN = ["spiel etwas Jazz", "wird es morgen regnen", "weck mich um sieben", "wo ist mein Paket"]
MORE_GERMAN = [*GERMAN, "bitte meine Bestellung stornieren", "die Rechnung ist nicht gekommen"]
NAMES = [
    "Jürgen Klinsmann met Þórdís Guðmundsdóttir in Székesfehérvár.",
    "Nguyễn Văn Hùng and Wojciech Szczęsny will leave Borussia Mönchengladbach.",
    "The β-catenin mutation causes adenomatous polyposis coli.",
]
TABLE = ["Feyenoord Rotterdam 3 Vitesse Arnhem 1", "2. Paolo Bettini (Italy) Mapei 4:02:11"]


def sentences(texts):
    return [Sentence("", tuple(token.text for token in tokenize(text))) for text in texts]


@pytest.mark.parametrize(
    "texts",
    [
        ENGLISH,
        [text.upper() for text in ENGLISH],
        NAMES,
        TABLE,
        TABLE * 30 + ENGLISH,
        ENGLISH * 20 + GERMAN[:1],
        [*ENGLISH, "a café near me"],
        ["12", "!", "👍"],
        [f"{word} number {number}" for number in range(5) for word in ("tea", "bus")],
        [f"error {number}: disk quota exceeded on node{number}" for number in range(30)],
    ],
)
def test_names_numbers_and_a_stray_text_leave_english_english(texts):
    assert is_english(sentences(texts))


@pytest.mark.parametrize(
    "texts",
    [
        GERMAN,
        [text.upper() for text in GERMAN],
        ["Hvor er min pakke?", "Det regner i København i morgen."],
        ["¿dónde está mi paquete?", "pon algo de música"],
        ["bưu kiện của tôi ở đâu", "mở nhạc cho tôi nghe"],
        ["Где моя посылка?", "Включи музыку"],
        ["我的包裹在哪里", "放点音乐"],
        ["พัสดุของฉันอยู่ที่ไหน", "เปิดเพลงหน่อย"],
        ["मेरा पार्सल कहाँ है", "गाना बजाओ"],
        ["أين طردي", "شغل الموسيقى"],
        ENGLISH * 20 + MORE_GERMAN * 7,
        (ENGLISH + MORE_GERMAN) * 20,
        [
            *ENGLISH,
            "Missä pakettini on?",
            "Haluan perua tilaukseni.",
            "Maksu hylättiin eilen.",
            "Voitteko vaihtaa osoitteeni?",
            "Korttini ei toimi.",
            *NAMES,
        ],
    ],
)
def test_other_languages_and_mixtures_are_not_english(texts):
    assert not is_english(sentences(texts))


@pytest.mark.parametrize("name", ["conll2003", "wnut17"])
def test_real_tables_of_results_and_tweets_are_english(name, corpora, tmp_path):
    train = load_dataset(name, DatasetOptions(accept_terms=True), tmp_path).splits["train"]
    assert all(is_english(partition(train, 200, number)) for number in range(5))
