import json
import os
import shutil
import subprocess
import sys
import time
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from matplotlib.transforms import Bbox

from otsolve import Erc, LimitError
from otsolve.render.backends.graphviz import draw, to_dot
from otsolve.render.document import Digraph
from otsolve.render.views.ranking.hasse import hasse_graph
from tests.render.samples import AWKWARD, graph_of, random_ercs


def chain(labels):
    return Digraph([[label] for label in labels], list(pairwise(range(len(labels)))))


def laid_out(graph):
    return json.loads(draw(graph, "json"))


def box_of(node):
    x, y = map(float, node["pos"].split(","))
    width, height = 72 * float(node["width"]), 72 * float(node["height"])
    return Bbox.from_bounds(x - width / 2, y - height / 2, width, height)


@pytest.mark.parametrize("seed", range(5))
def test_boxes_keep_apart_and_every_arrow_joins_its_own_two(seed):
    graph = graph_of(random_ercs(seed, size=12, count=10))
    drawing = laid_out(graph)
    nodes = drawing["objects"]
    assert not any(a.overlaps(b) for a, b in combinations(map(box_of, nodes), 2))
    arrows = {
        (int(nodes[edge["tail"]]["name"]), int(nodes[edge["head"]]["name"])): edge.get("style")
        for edge in drawing["edges"]
    }
    assert arrows == dict.fromkeys(graph.edges) | dict.fromkeys(graph.options, "dashed")


def test_disjunctions_that_go_in_a_circle_can_be_drawn():
    graph = hasse_graph("ABCD", [Erc.parse("WWLe"), Erc.parse("LeWW")])
    assert len(laid_out(graph)["edges"]) == 6


def test_a_constraint_with_no_arrow_is_named_below_and_has_no_box():
    svg = draw(hasse_graph("ABC", [Erc.parse("WLe")]), "svg").decode()
    assert svg.count('class="node"') == 2
    assert "Not ranked here: C." in svg


def test_a_diagram_too_large_to_read_is_refused_but_can_be_dot():
    graph = chain(["C"] * 1000)
    with pytest.raises(LimitError, match=r"\.dot"):
        draw(graph, "svg")
    assert to_dot(graph).count("->") == 999


def test_graphviz_reads_every_label_as_text():
    labels = [*AWKWARD, r"\N", "ends\\", "<b>x</b>", "x" * 20_000]
    root = ElementTree.fromstring(draw(chain(labels), "svg"))
    assert [text.text for text in root.findall(".//{*}text")] == labels


def test_a_pdf_has_no_time_in_it():
    first = draw(chain("AB"), "pdf")
    time.sleep(1.1)
    assert draw(chain("AB"), "pdf") == first


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_pdf_holds_the_ipa_as_text():
    pdf = draw(chain(["ʔaŋ.ʃə", "Max-σ"]), "pdf")
    done = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    assert (done.stdout.decode().split(), done.stderr) == (["ʔaŋ.ʃə", "Max-σ"], b"")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring their own fonts")
def test_a_machine_with_no_fonts_draws_in_dejavu_and_in_silence():
    program = """
import os, sys
from otsolve.render.backends import fonts, graphviz
from otsolve.render.document import Digraph
fonts._SYSTEM = ()
sys.stdout.buffer.write(graphviz.draw(Digraph([["a"], ["b"]], [(0, 1)]), "pdf"))
print("FONTCONFIG_FILE" in os.environ, file=sys.stderr)
"""
    plain = {name: value for name, value in os.environ.items() if name != "FONTCONFIG_FILE"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=plain)
    assert b"+DejaVuSans\n" in done.stdout
    assert done.stderr == b"False\n"
