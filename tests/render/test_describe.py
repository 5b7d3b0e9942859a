import subprocess
import sys
from dataclasses import replace

import pytest

from otsolve.model.account import Account
from otsolve.model.results.ranking import Count
from otsolve.model.results.report import Report
from otsolve.render.describe import describe
from otsolve.render.document import Paragraph
from tests.render.samples import codas


def views_loaded_by(program):
    program = f"""
import sys, otsolve
from otsolve.render.describe import describe
result = otsolve.check(otsolve.ErcSet.parse("WL"))
{program}
print(*(name.partition("views.")[2] for name in sys.modules))
"""
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_a_view_is_found_whatever_the_module_of_its_type_is_called():
    program = "type(result).__module__ = 'elsewhere'; assert describe(result).title"
    assert "ranking.answers" in views_loaded_by(program)


def test_a_small_answer_loads_no_view_of_another_subject():
    loaded = views_loaded_by("describe(result)")
    assert "ranking.answers" in loaded
    assert not loaded & {"maxent", "mixture.grammars", "ranking.basis", "typology.languages"}


def test_a_subclass_has_the_view_of_its_base():
    class Tally(Count):
        pass

    tally = Tally(constraints=(), consistent=True, count=1, total=2)
    assert describe(tally).title == "Number of rankings"


def test_a_type_with_no_view_is_named():
    with pytest.raises(TypeError, match="complex has no view"):
        describe(1j)


def test_data_from_a_file_give_one_account():
    data = replace(codas(), reading=Account("codas.txt"))

    def accounts(document):
        texts = (block.text for block in document.blocks if isinstance(block, Paragraph))
        return [text for text in texts if text.startswith("Read ")]

    assert accounts(describe(data)) == [data.account]
    assert accounts(describe(data, "Read more.")) == ["Read more."]
    assert accounts(describe(Report("Codas", data=data), data.account)) == [data.account]
    assert accounts(describe(codas())) == []
