import json
import shutil
from xml.etree import ElementTree

import pytest
from helpers import EXAMPLE, run

import pydfs

MARKUP = ["</script><b>x</b>", "a&amp;b", '"{style}"', "<!--", "\x01"]


def test_a_sentence_draws_itself_and_its_text_stays_text(english):
    sentence = english.parse(MARKUP, upos=["<NOUN>"] * 5)
    picture = ElementTree.fromstring(sentence._repr_svg_())
    texts = [text.text for text in picture.findall("{*}text")]
    assert {*MARKUP[:4], "\ufffd", "<NOUN>", *sentence.deprels} <= set(texts)
    assert len(picture.findall("{*}path")) == 5


@pytest.mark.parametrize("forms", [["הכלב", "ישן", "."], ["الكلب", "نائم", "."], ["It", "is", "."]])
def test_words_are_drawn_in_the_direction_of_their_script(english, forms):
    picture = ElementTree.fromstring(english.parse(forms)._repr_svg_())
    places = {text.text: int(text.get("x")) for text in picture.findall("{*}text")}
    in_order = [places[form] for form in ["ROOT", *forms]]
    assert in_order == sorted(in_order, reverse=not forms[0].isascii())


def test_an_unparsed_sentence_draws_without_arcs():
    picture = ElementTree.fromstring(next(pydfs.read_conllu(EXAMPLE))._repr_svg_())
    assert picture.findall("{*}text") and not picture.findall("{*}path")


@pytest.mark.parametrize("selection", ["dynamic", "winners", "none"])
def test_a_trace_adds_up_and_ends_in_the_parse(model_file, test_file, selection):
    parser = pydfs.load(model_file, selection=selection)
    sentence = max(pydfs.read_conllu(test_file), key=len)
    trace = parser._engine.trace(sentence._columns, sentence._index)
    assert trace["stages"] and trace["heads"] == parser.parse(sentence).heads
    totals = [0] * len(trace["arcs"])
    for stage in trace["stages"]:
        for arc, score, weights in zip(
            stage["scored"], stage["scores"], stage["weights"], strict=True
        ):
            totals[arc] += sum(weights)
            assert totals[arc] == score


def test_curves(tmp_path, model_file, test_file):
    report = json.loads(
        run("curve", test_file, "-m", model_file, "--json", "-o", tmp_path / "p.png").stdout
    )
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    curves = report["curves"]
    assert set(curves) == {"none", "dynamic", "winners", "vine", "static", "oracle"}
    (full,), (oracle,) = curves["none"], curves["oracle"]
    parsed = pydfs.load(model_file, selection="none").parse_all(pydfs.read_conllu(test_file))
    assert full["uas"] == pytest.approx(pydfs.evaluate(test_file, parsed).uas)
    costs = [point["feature_cost"] for point in curves["static"]]
    assert (
        costs == sorted(set(costs))
        and costs[-1] == 1
        and curves["static"][-1]["uas"] == full["uas"]
    )
    assert oracle["uas"] >= full["uas"] and oracle["feature_cost"] < 0.4
    arcs = [stage["undetermined_arcs"] for stage in report["average_parse"]["dynamic"]]
    assert arcs == sorted(arcs, reverse=True) and arcs[1] < arcs[0] / 2


@pytest.fixture
def open_page(tmp_path):
    from playwright.sync_api import sync_playwright

    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.endswith("page.html") or problems.append(r.url))

        def explain(*arguments, **options):
            run("explain", *arguments, "-o", tmp_path / "page.html", **options)
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield explain
    assert not problems


@pytest.mark.browser
@pytest.mark.parametrize("selection", ["dynamic", "winners"])
def test_the_page_steps_through_the_parse(open_page, selection):
    page = open_page(EXAMPLE, "--selection", selection)
    sentence = pydfs.load(selection=selection).parse(next(pydfs.read_conllu(EXAMPLE)))

    def count(state):
        return page.locator(f".arc.{state}").count()

    candidates = count("undetermined")
    assert page.inner_text("#step") == "Candidates" and candidates > 3 * len(sentence)
    page.click("#next")
    assert min(map(count, ("undetermined", "best", "winner", "loser"))) > 0
    assert count("best") + count("winner") == len(sentence)
    assert sum(map(count, ("undetermined", "loser"))) + len(sentence) == candidates
    while page.is_enabled("#next"):
        page.keyboard.press("ArrowRight")
    assert sorted(page.locator(".arc.winner text").all_text_contents()) == sorted(sentence.deprels)
    page.locator(".arc.winner text", has_text="nsubj").first.click()
    assert " leads " in page.inner_text("#verdict")
    assert "layer 1" in page.inner_text("#reasons tbody")


@pytest.mark.browser
def test_markup_in_words_stays_text_on_the_page(open_page, english):
    page = open_page(stdin=english.parse(MARKUP[:4]).to_conllu().encode())
    page.click("#next")
    page.select_option("#choice", "0")
    assert page.inner_text("h1") == " ".join(MARKUP[:4])
    assert MARKUP[0] in page.inner_text("#verdict") and page.locator("b").count() == 0
