import re

import pytest

from spacy_xling.corpus import files
from spacy_xling.errors import XlingError


def test_linked_folders_are_read_once_and_loops_end(tmp_path):
    corpus, elsewhere = tmp_path / "corpus", tmp_path / "elsewhere"
    for folder in (corpus, elsewhere):
        folder.mkdir()
        (folder / f"{folder.name}.txt").touch()
    for name, target in {"a": elsewhere, "b": elsewhere, "loop": corpus, "up": tmp_path}.items():
        (corpus / name).symlink_to(target)
    (elsewhere / "back").symlink_to(corpus)
    assert files.expand([corpus]) == [corpus / "a/elsewhere.txt", corpus / "corpus.txt"]
    (corpus / "broken").symlink_to(tmp_path / "gone")
    with pytest.raises(XlingError, match="broken is a link to nothing"):
        files.expand([corpus])


def test_the_ids_that_we_make_are_in_no_other_file(xling, file, tmp_path):
    word = "1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n\n"
    file("b/X c/X\n", "1.txt")
    file(word, "2.conllu")
    file("sent_id,word,tag\n1,d,X\n9,e,X\n", "3.csv")
    file(f"# sent_id = 1\n{word}# sent_id = 2\n{word}", "4.conllu")
    file("f/X g/X\n", "5.txt")
    ids = re.findall("sent_id = (.*)", xling("convert", tmp_path))
    assert ids == ["3", "4", "1-2", "9", "1", "2", "10"]
