from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.text import frontmatter, markdown
from core.text.phrases import one_line

MARKS = [*"\\`*_[]()!<>|$^#=~%:&-+.\"'\n a", "1", "__", "&lt;", "---", "http://a.example"]
TEXTS = st.lists(st.sampled_from(MARKS), max_size=15).map("".join)


@given(TEXTS)
@example("__init__")
def test_escaped_text_renders_as_itself(text):
    tokens = MarkdownIt().enable("strikethrough").parseInline(markdown.inline(text))[0].children
    assert {token.type for token in tokens} <= {"text"}
    assert "".join(token.content for token in tokens) == one_line(text)


@given(TEXTS)
def test_a_value_forges_no_property(text):
    properties, body, _, error = frontmatter.split(markdown.frontmatter({"title": text}))
    assert (list(properties), body, error) == (["title", "generated_by"], "", None)
