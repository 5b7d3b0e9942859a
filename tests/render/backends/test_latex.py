import re
import shutil
import subprocess

import pytest

import otsolve
from otsolve.render.backends.latex import to_latex
from otsolve.render.describe import describe
from otsolve.render.document import Document, Heading, Listing, Paragraph, Table
from tests.render.samples import AWKWARD, awkward_tableaux, codas, evaluated

needs_tex = pytest.mark.skipif(
    not (shutil.which("xelatex") and shutil.which("pdftotext")),
    reason="needs xelatex and pdftotext",
)


def compiled(source, folder, engine="xelatex"):
    """The text of the PDF, and the log."""
    (folder / "out.tex").write_text(source, "utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "out.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout
    text = subprocess.check_output(["pdftotext", "-raw", "out.pdf", "-"], cwd=folder)
    return text.decode(), (folder / "out.log").read_text("utf-8", "replace")


def test_a_tableau_is_a_plain_tabular():
    source = to_latex(describe(evaluated(codas())))
    assert r"\begin{tabular}{|ll||c|c|c|}" in source
    assert r"& tak & *! W & \cellcolor{black!15} & \cellcolor{black!15}L \\" in source
    assert r"\hand{} & ta.kə &  &  & \cellcolor{black!15}* \\" in source


@needs_tex
def test_labels_are_set_as_they_are_in_every_kind_of_block(tmp_path):
    blocks = [
        *map(Heading, AWKWARD),
        *map(Paragraph, AWKWARD),
        Listing(AWKWARD),
        Table(["Label", "Again"], [[label, label] for label in AWKWARD]),
    ]
    text, log = compiled(to_latex(Document("Labels", blocks)), tmp_path)
    assert {label: text.count(label) for label in AWKWARD} == dict.fromkeys(AWKWARD, 5)
    assert "Missing character" not in log


@needs_tex
def test_wide_long_and_odd_tables_stay_on_the_page(tmp_path):
    tableaux = awkward_tableaux()
    header = [f"Constraint-{n}" for n in range(60)]
    blocks = [
        *describe(evaluated(tableaux)).blocks,
        *describe(otsolve.basis(tableaux)).blocks,
        Table(header, [[f"r{row}", *range(59)] for row in range(80)], ruled=True),
        Table(["Ranking"], [[" >> ".join(header)]]),
        Table(["Empty"], []),
        Paragraph("x" * 6000),
        Paragraph("bell\x07 音"),
    ]
    text, log = compiled(to_latex(Document("Tables", blocks)), tmp_path)
    assert "Overfull" not in log
    assert "Missing character" not in log
    for expected in "☞", "r79", "Constraint-59", r"bell\x07", "U+97F3":
        assert expected in text


@needs_tex
def test_it_compiles_with_none_of_the_preferred_fonts(tmp_path):
    source = to_latex(describe(evaluated(codas()))).replace("DejaVu", "No").replace("Charis", "No")
    text, log = compiled(source, tmp_path)
    assert "⇒" in text
    assert "Missing character" not in log


@needs_tex
def test_pdflatex_sets_the_common_ipa_and_warns_of_the_rest(tmp_path):
    blocks = [*describe(evaluated(awkward_tableaux())).blocks, Paragraph("ˈtʰɑːɳ ∅ ǂ")]
    _, log = compiled(to_latex(Document("Labels", blocks)), tmp_path, "pdflatex")
    assert re.findall(r"No font has (\S+)", log) == ["U+01C2"]
