"""Tables of segmented words."""

import pytest

from otsolve.formats.project.word_table import parse_words
from otsolve.formats.tables.delimited import parse_delimited
from otsolve.model.project import Word


@pytest.mark.parametrize(
    "text",
    [
        "n,meaning,form\n3,bush,mat\n",
        "meaning,tokens,form\n# checked, twice\nbush,3,mat\nTotal,3,\n",
        "word,gloss,ipa,count\nmatt,bush,mat,3\nSource: field notes\n",
    ],
)
def test_a_table_of_words_is_read_as_one_of_observations_is(text):
    assert parse_words(parse_delimited(text, "words")) == (Word("bush", "mat", 3),)
