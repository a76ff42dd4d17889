import re
import shlex
import shutil
import subprocess
import sys

import spacy
from helpers import ROOT, rows
from spacy.tokens import Doc

MARK = "# status = corrected\n"


def test_the_guide_ends_in_a_treebank_that_ud_accepts(xling, tmp_path, monkeypatch):
    guide = (ROOT / "docs/first-treebank.md").read_text("utf-8")
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/demo.flextext", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.txt").write_text(re.search(r"(?s)```text\n(.*?)```", guide)[1], "utf-8")

    corrected, is_validated = [], False
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", guide)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "udvalidate":
            subprocess.run([sys.executable, "-m", "udtools.cli", *arguments], check=True)
            is_validated = True
            continue
        xling(*arguments[3:])
        if "suggest" in arguments:  # The linguist gives the full stops a lemma.
            batch = tmp_path / arguments[-1]
            edited = batch.read_text("utf-8").replace("\t.\t_\t", "\t.\t.\t")
            batch.write_text(edited, "utf-8")
            corrected += edited.split("\n\n")[:-1]

    treebank = (tmp_path / "treebank.conllu").read_text("utf-8")
    marked = [s.replace(MARK, "") for s in treebank.split("\n\n") if MARK in s]
    assert is_validated and sorted(marked) == sorted(corrected) and len(marked) == 6
    assert [row[1] for row in rows(treebank) if row[7] == "iobj"] == ["çocuğa"]
    assert "cross-validated" in (tmp_path / "report.html").read_text("utf-8")

    nlp = spacy.load(tmp_path / "model")
    tagged = {"pos": ["PRON", "NOUN", "VERB"], "morphs": ["", "Case=Dat", ""]}
    doc = Doc(nlp.vocab, ["Ben", "eve", "gittim"], lemmas=["ben", "ev", "ver"], **tagged)
    assert nlp(doc)[1].dep_ == "iobj"
