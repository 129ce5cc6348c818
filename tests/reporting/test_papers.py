import csv
import html
import io
import json
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadlab.core.places import PACKAGE
from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError
from threadlab.evaluation.study import read_table
from threadlab.registry.parameters import load_settings
from threadlab.reporting import charts, front_page, names, own_corpus, typesetting, wording
from threadlab.reporting.exhibits import Absent, Named, Number, Table, with_best
from threadlab.reporting.table_files import as_csv, as_data, as_latex, as_markdown
from threadlab.running.targets import rules_in

TEMPLATES = {study: PACKAGE / study / "paper/paper.typ" for study in STUDIES}
TEMPLATES["index"] = front_page.SOURCE
JUDGING = r"\b(?:outperform|beat|better|worse|higher|lower|improve|exceed|significant|superior)"


def without_interpretation(source):
    """A template without the passages that declare what they rest on, and those declarations."""
    declared = []
    while found := re.search(r"(?s)#(?:given|aside)\((.*?)\)\[(?!it\]|the )", source):
        depth, end = 1, found.end()
        while depth:
            depth, end = depth + {"[": 1, "]": -1}.get(source[end], 0), end + 1
        declared.append(re.findall(r'(\w+): [("]', found[1]))
        source = source[: found.start()] + source[end:]
    return source, declared


@pytest.mark.parametrize("page", [*STUDIES, "index"])
def test_a_template_holds_no_number_and_judges_only_on_declared_results(page):
    source = TEMPLATES[page].read_text()
    allowed = r"F1|word2vec|BC3|bc3|rouge_\d|(macro|weighted)_f1|f1-important|\b[SDA]\d+\b"
    assert re.findall(r"\d+", re.sub(rf"\$[^$]*\$|{allowed}", "", source)) == []
    prose, declared = without_interpretation(source)
    assert re.findall(JUDGING, prose) == []
    assert all(declared)


def paper(root, page):
    return (root / f"reports/{page}.html").read_text()


def visible(page):
    return html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", "", page))


@pytest.mark.parametrize("study", STUDIES)
def test_a_paper_has_its_sections_and_the_accepted_run_bears_out_every_passage(root, study):
    page = paper(root, study)
    sections = "Abstract|Introduction|Related work|Method|Data|Results|Discussion|Limitations"
    headings = [re.sub(r"^[\dA-C] ", "", visible(h)) for h in re.findall("<h2.*?</h2>", page)]
    assert headings[:10] == [*sections.split("|"), "Conclusion", "References"]
    source = TEMPLATES[study].read_text()
    source += (PACKAGE / study / "paper/finding.typ").read_text().replace("= aside", "#aside")
    openings = re.findall(r"#(?:given|aside)\([^\[]*\)\[\s*\*?([\w ,]+)", source)
    assert len(openings) > 6
    assert [words for words in openings if words not in " ".join(visible(page).split())] == []


@pytest.mark.parametrize("study", STUDIES)
def test_identifiers_appear_only_in_the_appendix(root, study):
    body = re.sub('(?s)<div class="sources">.*?</div>', "", paper(root, study))
    assert re.findall(r"\w+_\w+", visible(body[: body.index("References</h2>")])) == []


@pytest.mark.parametrize("page", [*STUDIES, "index"])
def test_every_link_leads_somewhere_and_every_verdict_to_its_claim(root, page):
    text = paper(root, page)
    for address in set(re.findall(r'<a href="([^"]+)"', text)):
        file, _, anchor = address.partition("#")
        assert not file.startswith("/")
        assert (root / "reports" / file).exists(), address
        assert not anchor or f'id="{anchor}"' in paper(root, file.removesuffix(".html") or page)
    verdicts = read_table(root / "reports/verdicts.csv")
    for claim in verdicts.query("study == @page or @page == 'index'").itertuples():
        assert re.search(f'#{claim.id}"><span class="verdict[^>]*>{claim.verdict}<', text)


@pytest.mark.parametrize("study", STUDIES)
def test_an_exhibit_of_predictions_gives_a_command_that_retrains_its_models(root, study):
    rules = rules_in("workflow/rules/*.smk")
    for line in re.findall('(?s)<div class="sources">(.*?)</div>', paper(root, study)):
        assert ">LaTeX<" in line
        assert ".py" in line
        if ">predictions<" in line:
            assert ">CSV<" in line
            [named] = re.findall(rf"\./reproduce -- {study} -R ([\w ]+)", line)
            assert set(named.split()) <= rules.keys()


def test_latex_labels_are_unique_across_the_papers(root):
    files = list(root.glob("reports/*/*/*.tex"))
    labels = {re.search(r"\\label\{(.*)\}", file.read_text())[1] for file in files}
    assert len(labels) == len(files) > 60


@pytest.mark.parametrize("page", [*STUDIES, "index"])
def test_every_table_and_figure_is_numbered_captioned_and_cited(root, page):
    text = (root / f"reports/{page}.html").read_text()
    figures = re.findall(r"(?s)<figure([^>]*)>(.*?)</figure>", text)
    prose = re.sub(r"(?s)<figure.*?</figure>", "", text)
    for attributes, body in figures:
        [name] = re.findall(r'id="([^"]+)"', attributes)
        [number] = re.findall(r"<figcaption>((?:Table|Figure)\s\d+): \w", body)
        assert f'<a href="#{name}">{number}</a>' in prose
        assert "<td" in body or "data:image/svg+xml" in body
    files = [
        *root.glob(f"reports/tables/{page}/*.tex"),
        *root.glob(f"reports/figures/{page}/*.svg"),
    ]
    assert len(figures) == (len(files) or 1 + 2 * len(STUDIES))
    assert "not run)" not in prose
    assert "was not compared" not in prose
    assert not re.search(r'<(link|script)|src="(?!data:)', text)


def test_the_committed_reports_are_small_and_hold_no_corpus_text(root):
    assert sum(file.stat().st_size for file in root.glob("reports/predictions/**/*.*")) < 25_000_000
    assert "Response" not in pd.read_csv(root / "reports/tables/agreement/mistakes.csv")


@pytest.mark.parametrize("study", STUDIES)
def test_the_accepted_run_has_the_default_parameters(root, study):
    record = json.loads((root / f"reports/predictions/{study}/run.json").read_text())
    defaults = load_settings().model_dump(mode="json")
    defaults["beyond"] = {key: defaults["beyond"][key] for key in ("encoder", "stacking", study)}
    assert record["parameters"] == {key: defaults.get(key, "cpu") for key in record["parameters"]}


def test_the_readme_shows_the_committed_verdicts_and_figure(root):
    readme = (root / "README.md").read_text()
    verdicts = read_table(root / "reports/verdicts.csv")
    for study in STUDIES:
        assert as_markdown(front_page.overview(study, verdicts)) in readme
    assert wording.tally(verdicts) in " ".join(readme.split())
    [figure] = re.findall(r"!\[.*\]\((.*)\)", readme)
    assert figure.startswith("reports/figures/")
    assert (root / figure).exists()


def test_the_readme_shows_the_committed_scores_beyond_the_studies(root):
    tables = pd.concat(map(pd.read_csv, root.glob("reports/tables/*/improved.csv")))
    expected = {
        (
            names.corpus(row["Corpus"]).title_text,
            f"{row['Its score']:.3f}",
            f"{row['improved']:.3f}",
        )
        for row in tables.to_dict("records")
    }
    row = r"\| ([\w -]+) \| [\w ]+ \| (0\S+) \| (0\S+) \|"
    assert set(re.findall(row, (root / "README.md").read_text())) == expected


HOSTILE = '=1+1 #panic("x") <b>&amp; $a_b$ \\input{x} 100% @ref *[y]*'
TABLE = Table(
    "t", HOSTILE, ["Name", "Score"], [[HOSTILE, Number(-0.25, -0.5, 0, 0.71)], ["-", Absent()]]
)


def typeset(folder, monkeypatch, body, **more):
    for file in (
        typesetting.LAYOUT,
        typesetting.INTERPRETATION,
        typesetting.STYLESHEET,
    ):
        (folder / file.name).write_text(file.read_text())
    monkeypatch.setattr(typesetting, "PACKAGE", folder)
    (source := folder / "page.typ").write_text(
        f'#import "interpretation.typ": *\n#import "layout.typ": *\n#page-of([T], [S])[{body}]'
    )
    exhibits = {"t": as_data(TABLE) | {"files": [("CSV", "t.csv")]}}
    data = {"notice": None, "exhibits": exhibits, "states": {}} | more
    typesetting.typeset(source, data, folder / "page.pdf", folder / "page.html")
    return (folder / "page.html").read_text(), (folder / "page.pdf").read_bytes()


@pytest.mark.parametrize(
    ("verdict", "low", "shown"),
    [("reproduced", 0.01, True), ("inconclusive", 0.01, False), ("reproduced", -0.01, False)],
)
def test_an_interpretation_gives_way_when_its_results_differ(
    tmp_path, monkeypatch, verdict, low, shown
):
    states = {"X1": [verdict], "gap": wording.states({"low": low, "high": 0.2})}
    body = '#given(X1: ("reproduced", "no effect"), gap: "above")[So it wins.]'
    page, _ = typeset(tmp_path, monkeypatch, body, states=states)
    assert ("So it wins" in page, "leave them to the tables" in page) == (shown, not shown)


def test_readers_see_titles_and_the_best_score_and_programs_see_identifiers():
    scores = [Number(0.7, 0.6, 0.8), Number(0.5, 0.45, 0.7), Absent(), Number(0.7004)]
    table = with_best(Table("t", "c", ["Model", "F1"], [[Named("a_b", "Ab"), s] for s in scores]))
    cells = [score for _, score in as_data(table)["rows"]]
    assert ["best" in cell for cell in cells] == [True, False, False, True]
    assert (cells[0]["beside"], cells[1]["below"]) == ("±0.100", ["[0.450, 0.700]"])
    assert r"Ab & \textbf{0.700}" in as_latex(table, "t")
    assert "a_b,0.7,0.6,0.8" in as_csv(table)


def test_text_stays_text_on_a_page_and_a_rebuild_changes_no_byte(tmp_path, monkeypatch):
    page, pdf = typeset(tmp_path, monkeypatch, '#exhibit("t")')
    assert "<b>" not in page
    assert html.unescape(page).count(HOSTILE) == 2
    assert typeset(tmp_path, monkeypatch, '#exhibit("t")') == (page, pdf)
    assert b"CreationDate" not in pdf
    first, second = (
        charts.as_svg(charts.dots([HOSTILE[:30]], {"p": {"s": [Number(0.5, 0.4, 0.6)]}}, "x"))
        for _ in "ab"
    )
    assert first == second


def test_content_that_html_would_drop_fails_the_build(tmp_path, monkeypatch):
    with pytest.raises(ThreadlabError, match="grid was ignored"):
        typeset(tmp_path, monkeypatch, "#grid[lost]")


def test_text_stays_text_in_a_spreadsheet():
    assert list(csv.reader(io.StringIO(as_csv(TABLE)))) == [
        ["Name", "Score", "Score low", "Score high", "Score published"],
        [f"'{HOSTILE}", "-0.25", "-0.5", "0", "0.71"],
        ["'-", "not run", "", "", ""],
    ]


def test_a_carriage_return_starts_no_row_in_a_spreadsheet():
    written = as_csv(Table("t", "c", ["Quote"], [["fine\r=1+1"]]))
    assert list(csv.reader(io.StringIO(written, newline=""))) == [["Quote"], ["fine\r'=1+1"]]


@given(st.text("\\{}$&#^_~%\n[*a"))
def test_text_stays_text_in_latex(text):
    row = (
        as_latex(Table("t", "c", ["h"], [[text]]), "t").split("\\midrule\n")[1].split(" \\\\\n")[0]
    )
    assert set(re.sub(r"\\text[a-z]+\{\}|\\[{}$&#_%]|\{[\[*]\}", "", row)) <= set("a ")


@pytest.mark.parametrize(
    ("low", "high", "verb"),
    [
        (0.01, 0.2, "scores above"),
        (-0.2, -0.01, "scores below"),
        (0, 0.2, "cannot be told apart from"),
    ],
)
def test_the_wording_follows_the_interval(low, high, verb):
    assert (
        wording.contrast({"left_value": 0.6, "right_value": 0.5, "low": low, "high": high})["verb"]
        == verb
    )


def test_the_front_page_says_which_verdicts_rest_on_a_substitute():
    rows = pd.DataFrame({"id": ["A1", "A2", "A3"], "fidelity": "proxy"})
    rows["verdict"] = ["no effect", "reproduced", "reproduced"]
    assert wording.tally(rows) == "of the 3 claims, 2 are reproduced and 1 shows no effect"
    assert wording.fidelity(rows).startswith("Every verdict rests on a substitute")
    rows.loc[2, "fidelity"] = "direct"
    assert wording.fidelity(rows).startswith("Every verdict but A3 rests")
    assert wording.fidelity(rows[2:]).startswith("No verdict rests")


def test_the_report_on_a_users_corpus_builds_from_its_predictions(root, tmp_path, params):
    where = [
        ("experiment", "==", "main"),
        ("test", "==", "bc3"),
        ("model", "in", ["lead", "random", "improved"]),
    ]
    rows = pd.read_parquet(root / "reports/predictions/summarization.parquet", filters=where)
    rows.to_parquet(part := tmp_path / "part.parquet")
    named = {"lead": "trivial", "improved": "extension"}, {"main/lead": "First sentences"}
    folder = tmp_path / "own"
    own_corpus.write("summarization", "bc3", [part], *named, params.evaluation, 5, "cpu", folder)
    page = (folder / "report.html").read_text()
    assert "First sentences" in page
    assert all((folder / file).exists() for file in re.findall(r'href="([^#"]+)"', page))
