import pytest

from spacy_xling.building import credits


@pytest.mark.parametrize(
    "licence",
    [
        *("CC BY-NC 4.0", "cc-by-nc", "CC_BY_NC_SA", "cc by nc", "CCBYNC4.0", "CC BY–NC–SA"),
        *("Attribution-NonCommercial 4.0", "non-commercial use", "Not for commercial use"),
        *("https://creativecommons.org/licenses/by-nc-sa/4.0/", "Nicht kommerziell"),
    ],
)
def test_non_commercial_in_any_spelling(licence):
    assert credits.is_non_commercial(credits.licence_of([{"license": licence}]))


@pytest.mark.parametrize("licence", ["CC BY-SA 4.0", "NCSA Open Source Licence", "Acme Inc."])
def test_other_licences_are_not(licence):
    assert not credits.is_non_commercial(licence)


def test_open_data_needs_only_the_parsers_licence():
    licences = ("CC BY-SA 3.0", "PD", "cc-by-4.0", "mit")
    assert credits.licence_of([{"license": name} for name in licences]) == "CC BY-SA 4.0"


def test_corpora_that_share_a_name_keep_both_licences():
    both = [{"name": "Texts", "license": licence} for licence in ("CC BY-NC 4.0", "MIT")]
    assert credits.distinct(both * 2) == both
