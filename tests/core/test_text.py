import gzip

import pytest

from core.text.decoding import decode

WESTERN = [
    "Zoë: ok",
    "José: I’ll send it – by Friday.\n",
    "café",
    "Müller: Größe prüfen, €5",
    "It costs £5",
    "Søren: på fredag",
    "Dana: I’ll do it",
    "Dana: naïve “plan”…",
    "Dana: the café costs €5",
    "Iñigo: mañana",
    "François: Je vais envoyer le devis à Hélène.",
    "plain\n" * 50_000 + "Renée",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", WESTERN, ids=lambda text: text[-12:])
def test_short_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp932", "田中: 金曜日までに予算を送ります。"),
        ("cp932", "Dana: I'll send the budget to 田中さん by Friday."),
        ("cp1251", "Иван: я отправлю бюджет в пятницу."),
        ("cp1251", "Dana: I'll send the budget to Иван Петров by Friday."),
        ("cp1250", "Łukasz: wyślę budżet w piątek, dziękuję."),
        ("cp1250", "Dana: I'll send the budget to Łukasz by Friday."),
        ("cp1254", "Ayşe Yılmaz: Bütçeyi cuma gününe kadar göndereceğim."),
        ("cp1254", "Ayşe Yılmaz: I'll send the budget by Friday."),
        ("koi8-r", "Иван: я отправлю бюджет в пятницу."),
        ("cp1253", "Νίκος: θα στείλω τον προϋπολογισμό την Παρασκευή."),
        ("gb18030", "张伟: 我周五之前把预算发给你。"),
        ("cp949", "김민수: 금요일까지 예산을 보내겠습니다."),
    ],
)
def test_other_code_pages_are_recognised(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a",
        "👍",
        "田中: 金曜日",
        "Иван: да",
        "1 +AGE- 2",
        "\x1b[0m é",
        "a ~{b~}",
        "à",
        "½ × 3 ©",
        "OTTO: ja",
        "<meta charset=koi8-r>é",
    ],
)
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "data",
    [bytes(range(256)) * 4, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", gzip.compress(str(7**999).encode(), mtime=0)],
)
def test_binary_is_not_text(data):
    assert decode(data) is None
