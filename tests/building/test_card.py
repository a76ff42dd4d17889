import html
import re

from helpers import DEMO_TEXT
from markdown_it import MarkdownIt

from spacy_xling.building import card, credits, loading


def test_the_users_text_stays_text(built):
    name = "<script>x</script> [a](b) ![c](d) *e* _f_ `g` a_b | &amp; \\ ~~h~~\n\n# Licence {{ 1 }}"
    [credit] = credits.of_files([], name, name)
    meta = loading.meta_of(built) | {"license": credit["license"], "sources": [credit]}
    meta["xling"]["corpus"] = [credit]
    shown = html.escape(" ".join(name.split()), quote=False)
    for paper, times in (("README.md", 3), ("LICENSES_SOURCES", 2)):
        page = MarkdownIt("js-default", {"html": True}).render(card.render(paper, meta))
        assert page.count(shown) == times
    assert "\n" not in credit["license"]


def test_building_again_keeps_the_users_edits_and_updates_the_rest(xling, tmp_path):
    build = ["build", DEMO_TEXT, "--lang", "ga", "--no-tagger", "--output", tmp_path / "ga"]
    xling(*build, "--credit", "First texts")
    path = tmp_path / "ga/README.md"
    path.write_text(path.read_text("utf-8") + "\n## Thanks\n\nTo the speakers.\n", "utf-8")
    (tmp_path / "ga/LICENSE").write_text("Ask us first.\n")

    xling(*build, "--credit", "Second texts", "--licence", "cc-by-nc")
    page = path.read_text("utf-8")
    assert "To the speakers." in page and "Second texts" in page and "First texts" not in page
    assert page.count("## Data") == 1 and "non-commercial use only" in page
    assert re.search("(?s)Ask us first.*non-commercial", (tmp_path / "ga/LICENSE").read_text())
