import json
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES, rows

from spacy_xling.building import loading, own_wheel


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}


def pip_install(site, *wheels):
    options = ["-q", "--no-deps", "--no-index", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *wheels], check=True)


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def test_wheels_install_side_by_side_with_the_package_that_they_need(built, xling, tmp_path):
    xling("build", DEMO_TEXT, "--lang", "pt-BR", "--no-tagger", "--output", tmp_path / "other")
    output, site = tmp_path / "packages", tmp_path / "site"
    wheels = [xling("package", folder, output).strip() for folder in (built, tmp_path / "other")]
    line = f"pip install ./{own_wheel.FILE_NAME} ./{wheels[0].rpartition('packages')[2][1:]}\n"
    assert line.encode() in contents(wheels[0])["METADATA"]
    library = contents(output / own_wheel.FILE_NAME)
    assert {"parser.bin", "entry_points.txt", "LICENSE", "README.md.jinja"} <= set(library)
    assert "direct_url.json" not in library
    pip_install(tmp_path / "library", output / own_wheel.FILE_NAME)

    pip_install(site, *wheels)
    [installed] = site.glob("xx_xling_ga/*/config.cfg")
    assert loading.identity(installed.parent) == loading.identity(built)
    script = "import spacy; spacy.load('xx_xling_pt_br'); "
    script += "print(spacy.load('xx_xling_ga')('an cat')[0].dep_)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=site).strip() == b"det"
    parse = [sys.executable, "-m", "spacy", "xling", "parse", "-", "--model", "xx_xling_pt_br"]
    parsed = subprocess.check_output(parse, input=b"an/DET cat/NOUN", cwd=site)
    assert rows(parsed.decode())[0][6:8] == ["2", "det"]


def test_a_wheel_has_the_users_edits_and_none_of_their_other_files(
    copy, xling, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    (tmp_path / "build.py").write_text("raise SystemExit('This is not the module build.')")
    for stray in ("parsed.conllu", "vocab/notes.conllu"):
        shutil.copy(DEMO_TREES, copy / stray)
    card = (copy / "README.md").read_text("utf-8").replace("## Data", "Ask us first.\n\n## Data")
    (copy / "README.md").write_text(card, "utf-8", newline="\r\n")
    (copy / "LICENSE").write_text("For the community alone.\n")
    xling("evaluate", DEMO_TREES, "--model", copy, "--output", "scores.json")

    wheel = xling("package", copy, "out", "--scores", "scores.json", "--version", "2.10").strip()
    found = contents(wheel)
    assert wheel.endswith("xx_xling_ga-2.10-py3-none-any.whl")
    assert not [name for name in found if name.endswith(".conllu")]
    assert found["LICENSE"].strip() == b"For the community alone."
    for fact in (b"Ask us first.", b"LAS from gold tags", b"xx_xling_ga-2.10-py3"):
        assert found["METADATA"].count(fact) == 1
    assert b"have not been scored" not in found["METADATA"]
    assert b"UD_English-EWT" in found["LICENSES_SOURCES"]


def test_a_rebuilt_wheel_has_a_new_version_and_replaces_the_last_dated_one(built, xling, tmp_path):
    names = [f"xx_xling_{name}-py3-none-any.whl" for name in ("ga-1.0", "gag-0.20200101.1")]
    for name in (*names, "xx_xling_ga-0.20200101.1-py3-none-any.whl"):
        (tmp_path / name).touch()
    wheel = xling("package", built, tmp_path).strip()
    assert json.loads(contents(wheel)["meta.json"])["version"] > "0.2025"
    assert set(map(str, tmp_path.glob("xx*"))) == {wheel, *(str(tmp_path / n) for n in names)}


def test_a_component_that_the_user_added_ships(built, xling, tmp_path):
    nlp = spacy.load(built)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ANIMAL", "pattern": "madra"}])
    nlp.to_disk(tmp_path / "more")
    assert (
        b"ANIMAL"
        in contents(xling("package", tmp_path / "more", tmp_path).strip())["patterns.jsonl"]
    )


def test_only_the_models_own_scores_are_taken(built, xling, file, tmp_path):
    xling("build", DEMO_TREES, "--lang", "ga", "--no-tagger", "--output", tmp_path / "other")
    scores = tmp_path / "scores.json"
    for scored in (["--model", tmp_path / "other"], ["--predicted", DEMO_TREES]):
        xling("evaluate", DEMO_TREES, *scored, "--output", scores)
        message = xling("package", built, tmp_path, "--scores", scores, fails=True)
        assert "not those of this model" in message
    assert "no scores" in xling("package", built, tmp_path, "--scores", file("[1"), fails=True)
    assert not list(tmp_path.glob("*.whl"))


def test_a_version_must_be_one_that_pip_reads(built, xling, tmp_path):
    assert "1.2.0" in xling("package", built, tmp_path, "--version", "final!", fails=True)


def test_format_1_must_be_rebuilt(format_1, xling, tmp_path):
    assert "Rebuild" in xling("package", format_1 / "pipeline", tmp_path, fails=True)
