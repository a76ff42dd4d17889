import re
from html import unescape
from itertools import combinations

from helpers import DEMO_TEXT, DEMO_TREES, random_text, rows

from spacy_xling.annotation.drawing import draw
from spacy_xling.learning import rules as rule_file

GOLD = DEMO_TREES.read_text("utf-8")


def rules_in(page):
    codes = re.findall(r"<div><code>(.*?)</code>", page)
    return [unescape(re.sub("<.*?>", "", code)) for code in codes]


def test_text_stays_text(xling, file):
    attack = "<script>alert(1)</script>"
    gold = GOLD.replace("capall", attack).replace("amod", f"a{attack}").replace("\tan\t", "\t<i>\t")
    gold = gold.replace("# text =", f"# text_en = {attack}\n# text =")
    gold = gold.replace("demo-", attack).replace("SpaceAfter=No", f"Gloss={attack}")
    page = xling("report", file(gold, "<b>.conllu"), "--rules", file(f"form={attack} -> obj"))
    assert not re.search("<(script|b>|i>)", page) and "&lt;script&gt;" in page
    assert page.count("<figure id=") == 10 and "Scores by relation" in page
    assert 'wrong"><title>' in page and not re.search(r'(src|href)="[^#]', page)


def test_a_right_to_left_tree_starts_on_the_right(xling, file):
    page = xling("report", file("רָאָה/VERB כֶּלֶב/NOUN\n"))
    first, second = map(int, re.findall(r'class="tag" x="(\d+)"', page))
    assert first > second and 'dir="rtl"' in page and "Scores by relation" not in page


def test_glosses_and_translations_stand_under_the_tree(xling, file):
    gold = GOLD.replace("SpaceAfter=No", "Gloss=black|SpaceAfter=No", 1)
    page = xling("report", file(gold.replace("# text =", "# text_en = He saw it.\n# text =", 1)))
    figure = page[page.index('<figure id="sentence-1"') : page.index('<figure id="sentence-2"')]
    assert figure.index(">dubh<") < figure.index(">black<") < figure.index("He saw")


def test_every_rule_on_the_page_can_be_copied_and_matches(told, file):
    conllu = told("convert", DEMO_TEXT)[0].replace("\tan\t", "\ta* n\t")
    corpus = file(conllu.replace("NOUN\t_\t_", "NOUN\t_\tCase=Nom"), "corpus.conllu")
    page = told("report", corpus)[0]
    rules = rules_in(page)
    assert r"form=a\*\ n upos=DET -> det" in rules
    assert any(r.startswith("form=*") for r in rules) and any("Case=Nom" in r for r in rules)
    assert page.count("<details>") == page.count('class="focus"') == len(rules)
    path = file("\n".join(rules))
    assert rule_file.read(path)[0] == rules
    assert "matched nothing" not in told("parse", corpus, "--rules", path)[1]


def test_corrections_show_their_share_and_what_they_bring(xling, file):
    parsed = xling("parse", DEMO_TEXT)
    trees = "\n\n".join(parsed.split("\n\n")[:30]).replace("\tdet", "\tclf")
    page = xling("report", DEMO_TEXT, "--trees", file(trees))
    words, all_words = len(rows(trees)), len(rows(parsed))
    assert f"30 sentences and {words} words" in page and f"{100 * words / all_words:.1f}%" in page
    before, after = map(float, re.findall(r"trees[\w ,-]*<td[^<]*<td[^>]*>([\d.]+)", page))
    assert before + 5 < after and page.count("(corrected)") >= 30


def test_arcs_that_overlap_are_drawn_at_different_heights():
    text = random_text(0, sentences=30)
    for sentence in range(text.sentence_count):
        drawing = draw(text.take([sentence]))
        for one, other in combinations(drawing.arcs, 2):
            (a, b), (c, d) = (sorted((arc.start, arc.end)) for arc in (one, other))
            assert one.y != other.y or b <= c or d <= a
        assert all(0 < arc.y < drawing.baseline < drawing.height for arc in drawing.arcs)
