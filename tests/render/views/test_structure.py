import numpy as np
import pytest

import otsolve
from otsolve.render.backends.terminal import to_text
from otsolve.render.describe import describe
from otsolve.render.views.typology.typohedron import _layout
from tests.running import EXAMPLES
from tests.running import otsolve as command

NGX = EXAMPLES / "ngx.toml"
ONE = otsolve.Tableaux.from_dict("AB", {"x": {"a": [0, 0], "b": [1, 0]}})


def test_no_line_of_the_typohedron_passes_behind_a_language():
    found = otsolve.typohedron(otsolve.read_project(NGX))
    edges = np.array([(edge.first, edge.second) for edge in found.edges])
    place = _layout(12, edges)
    for ends in edges:
        line = np.linspace(*place[ends], 50)
        others = np.delete(place, ends, axis=0)
        assert np.linalg.norm(line[:, None] - others, axis=2).min() > 0.04 * np.ptp(place)


def test_the_moat_is_drawn_with_the_arrows_that_follow_from_no_others():
    [diagram] = describe(otsolve.moat(otsolve.read_project(NGX))).pictures
    nodes = diagram.graph.nodes
    assert {(nodes[a][1], nodes[b][1]) for a, b in diagram.graph.edges if "Parse" in nodes[a]} == {
        ("5, 6, 7, 8", "9, 10"),
        ("5, 6, 7, 8", "11, 12"),
        ("9, 10", "1, 2, 3, 4"),
        ("11, 12", "1, 2, 3, 4"),
    }


def test_each_language_has_a_diagram_on_request():
    project = otsolve.read_project(NGX)
    plain, drawn = (otsolve.typology(project, hasse=on).collect() for on in (False, True))
    assert (len(describe(plain).pictures), len(describe(drawn).pictures)) == (1, 13)


def test_one_language_is_given_by_its_number():
    assert "Iamb >> Parse" in command("typology", NGX, "--language", 9).stdout
    assert "ends at language 12" in command("typology", NGX, "--language", 13).stderr


def test_a_bounded_attested_form_is_named_with_its_bounder():
    known = [otsolve.Observation("x", "b", features={"language": "L"})]
    text = to_text(describe(otsolve.attested_typology(ONE, known)), everything=True, width=0)
    assert "Attested and not predicted: L." in text
    assert "b is harmonically bounded by a" in text


@pytest.mark.parametrize("operation", [otsolve.support, otsolve.typohedron])
def test_a_typology_of_one_language_says_so(operation):
    assert str(operation(ONE)).startswith("There is one language")
