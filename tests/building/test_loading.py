import shutil

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES

from spacy_xling.building import saving
from spacy_xling.errors import XlingError
from spacy_xling.pipeline import seal


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def zeroed(data):
    middle = len(data) // 2
    return data[:middle] + bytes(min(2000, len(data) - middle)) + data[middle + 2000 :]


def test_damage_to_any_file_is_named(copy):
    names = [name for name in saving.files_in(copy) if name not in saving.EDITABLE]
    assert "tokenizer" in names and "vocab/strings.json" in names
    for name in names:
        sound = (copy / name).read_bytes()
        (copy / name).write_bytes(zeroed(sound) + b"\0")
        with pytest.raises(XlingError, match=f"{(copy / name).name} is damaged"):
            seal.check(copy / "xling_parser")
        (copy / name).write_bytes(sound)


def test_spacy_itself_refuses_partly_zeroed_weights(copy):
    path = copy / "morphologizer/model"
    path.write_bytes(zeroed(path.read_bytes()))
    with pytest.raises(XlingError, match="is damaged"):
        spacy.load(copy)


def test_spacy_itself_refuses_damage_that_still_reads(copy):
    path = copy / "morphologizer/cfg"
    path.write_bytes(path.read_bytes().replace(b"POS=NOUN", b"POS=SYM"))
    with pytest.raises(XlingError, match="cfg is damaged"):
        spacy.load(copy)


@pytest.mark.parametrize("part", ["xling_parser/parser.bin", "morphologizer/model", "config.cfg"])
def test_a_truncated_file_gives_a_message(copy, xling, part):
    (copy / part).write_bytes((copy / part).read_bytes()[:200])
    assert "damaged" in xling("evaluate", DEMO_TREES, "--raw", "--model", copy, fails=True)


def test_a_truncated_meta_gives_a_message(copy, xling, tmp_path):
    (copy / "meta.json").write_bytes((copy / "meta.json").read_bytes()[:200])
    for command in (["suggest", DEMO_TEXT, "-n", 1, "--model", copy], ["package", copy, tmp_path]):
        assert "meta.json is damaged" in xling(*command, fails=True)


def test_changes_on_purpose_are_no_damage(copy):
    for name in ("config.cfg", "vocab/strings.json"):  # As Git on Windows checks them out.
        (copy / name).write_bytes((copy / name).read_bytes().replace(b"\n", b"\r\n"))
    nlp = spacy.load(copy)
    nlp.tokenizer.add_special_case("anmadra", [{"ORTH": "an"}, {"ORTH": "madra"}])
    nlp.to_disk(copy)
    assert len(spacy.load(copy)("anmadra")) == 2
