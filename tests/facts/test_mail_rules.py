import time

from facts.readers.mail_quoting import own_paragraphs


def test_a_long_line_of_dashes_takes_no_time():
    start = time.process_time()
    assert own_paragraphs(["Hello", "", "-" * 60_000 + "x"])[0] == "Hello"
    assert time.process_time() - start < 1
