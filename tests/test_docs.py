import re
import textwrap
from typing import get_args
from urllib.parse import unquote

import pytest
import yaml

from core.config import Config
from core.config.fields import Section
from core.config.load import parse
from tests.support.home import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
FENCED = re.compile(r"(?ms)^ *(```+)(\w*)\n(.*?)^ *\1$")
BLOCKS = [
    pytest.param(textwrap.dedent(block[3]), id=f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}")
    for page in PAGES
    for text in [page.read_text()]
    for block in FENCED.finditer(text)
    if block[2] in ("yaml", "yml")
]


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, Section):
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from keys_of(field.annotation)
    for argument in get_args(annotation):
        yield from keys_of(argument)


@pytest.mark.parametrize("block", BLOCKS)
def test_a_yaml_block_is_a_valid_config(block, tmp_path):
    text = block if "vault" in yaml.safe_load(block) else f"vault: x\n{block}"
    assert parse(text, tmp_path / "nightlanes.yaml").vault.is_absolute()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_every_key_is_documented():
    pages = "".join((PROJECT / "docs" / name).read_text() for name in ("configuration.md", "probes.md"))
    assert [key for key in keys_of(Config) if not re.search(rf"[`.]{key}[`.:]|\b{key}:", pages)] == []


def test_the_architecture_page_names_files_that_exist():
    named = re.findall(r"`([a-z_]+/[a-z_0-9/.]*)`", prose(PROJECT / "docs/architecture.md"))
    assert len(named) > 30
    assert [name for name in named if not (PROJECT / name).exists()] == []
