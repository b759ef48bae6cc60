"""`pydfs serve`, started by the tests on the loopback address."""

import contextlib
import http.client
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlencode

import pytest
from helpers import DATA, EXAMPLE, EXAMPLE_TEXT, ROOT, run

import pydfs

pytestmark = pytest.mark.serve

ALL = {"tokenizer": "", "tagger": "", "parser": ""}
SPACED = "  Zoë didn't\tsell 🚤 boats.   We did.\r\n\r\nThey\xa0left | early.\n"
LIMIT = 4 << 20


@contextlib.contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "pydfs", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT / "tests") as server:
        try:
            yield re.fullmatch(r"serving .* at http://(127.0.0.1:\d+)\n", server.stderr.readline())[
                1
            ]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read() and server.wait() == 130


@pytest.fixture(scope="module")
def address():
    with serving("-m", "en", "-m", DATA / "format-1.pydfs") as address:
        yield address


@pytest.fixture
def ask(address):
    def ask(path, body=None, method="POST", **headers):
        with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        kind = reply.headers.get_content_type()
        assert kind == ("application/json" if reply.status == 200 else "text/plain")
        return json.loads(text) if reply.status == 200 else (reply.status, text)

    return ask


@pytest.fixture
def process(ask):
    return lambda data, **fields: ask("/process", urlencode({"data": data, **fields}))["result"]


def multipart(data, ending=b"--\r\n"):
    head = b'--cut\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n'
    parts = [head % (name.encode(), b"") + b"\r\n" for name in ALL]
    file = head % (b"data", b'; filename="a.txt"') + data + b"\r\n--cut" + ending
    return {"body": b"".join(parts) + file, "Content_Type": "multipart/form-data; boundary=cut"}


def columns(conllu, *numbers):
    rows = (line.split("\t") for line in conllu.split("\n"))
    return [[row[number] for number in numbers] for row in rows if row[0].isdigit()]


def test_every_way_of_asking_gives_what_parse_prints(ask):
    expected = run("parse", stdin=SPACED.encode()).stdout.decode()
    fields = urlencode({"data": SPACED, **ALL})
    for reply in (
        ask(f"/process?{fields}", method="GET"),
        ask("/process", fields, Content_Type="application/x-www-form-urlencoded; charset=utf-8"),
        ask("/process?tokenizer&tagger=1", f"parser=&data={SPACED}".encode()),  # as curl --data
        ask("/process", **multipart(SPACED.encode())),
    ):
        assert reply["result"] == expected and reply["model"] == "en"
        assert reply["model_id"] == pydfs.load().info()["id"]
    assert reply["acknowledgements"] == [pydfs.load().info()["credit"]]


def test_a_model_is_one_that_was_loaded(ask, process):
    steps = ["tokenizer", "tagger", "parser"]
    listing = {"models": {"en": steps, "format-1": steps}, "default_model": "en"}
    ids = {"en": pydfs.load(), "format-1": pydfs.load(DATA / "format-1.pydfs")}
    listing["model_ids"] = {name: parser.info()["id"] for name, parser in ids.items()}
    assert ask("/models", method="GET") == ask("/models") == listing
    text = EXAMPLE_TEXT.read_text("utf-8")
    own = pydfs.load(DATA / "format-1.pydfs")(text).to_conllu()
    assert process(text, model="format-1", **ALL) == own != process(text, model="english", **ALL)
    for name in (DATA / "format-1.pydfs", "data/format-1.pydfs", "sv"):
        status, text = ask("/process", urlencode({"data": "", "model": name}))
        assert status == 400 and text.endswith("this server has en, format-1\n")


def test_by_default_every_shipped_model_is_served():
    with serving() as address, contextlib.closing(http.client.HTTPConnection(address)) as line:
        line.request("GET", "/models")
        listing = json.load(line.getresponse())
    assert listing["models"].keys() == pydfs.languages().keys() and listing["default_model"] == "en"


@pytest.mark.parametrize("tagger", [{}, {"tagger": "none"}, {"tagger": ""}])
@pytest.mark.parametrize("parser", [{}, {"parser": ""}])
def test_only_the_steps_asked_for_show(process, tagger, parser):
    whole, part = process(SPACED, **ALL), process(SPACED, tokenizer="", **tagger, **parser)
    assert columns(part, 0, 1, 9) == columns(whole, 0, 1, 9)
    for asked, cells in ((tagger.get("tagger") == "", (2, 3, 4, 5)), (parser, (6, 7))):
        blank = [["_"] * len(cells)] * len(columns(whole))
        assert columns(part, *cells) == (columns(whole, *cells) if asked else blank)


def test_the_enhanced_graph_comes_on_request(ask, process):
    text = "She wanted to sing."
    assert "\t2:nsubj|4:nsubj:xsubj\t" in process(text, enhanced="", **ALL)
    assert "xsubj" not in process(text, **ALL) + process(text, enhanced="false", **ALL)
    assert ask("/process", urlencode({"data": text, "tokenizer": "", "enhanced": ""}))[0] == 400


def test_given_columns_stay_unless_asked_for(process):
    given = re.sub(r"\tNOUN\t", "\tINTJ\t", EXAMPLE.read_text("utf-8"))
    given = re.sub(r"\tpunct\t", "\tdep\t", given)
    assert process(given) == process("\ufeff" + given.replace("\n", "\r\n")) == given
    assert process(given, parser="") == run("parse", stdin=given.encode()).stdout.decode()
    both = run("parse", "--retag", stdin=given.encode()).stdout.decode()
    assert process(given, tagger="", parser="") == both
    tagged = process(given, tagger="")
    assert columns(tagged, 3) == columns(both, 3) != columns(given, 3)
    assert columns(tagged, 6, 7, 8) == columns(given, 6, 7, 8) != columns(both, 6, 7, 8)


def test_the_tokenizers_options(process):
    ranged = process(SPACED, tokenizer="ranges;normalized_spaces")
    found = re.findall(r"(?m)^\S+\t(.*?)\t.*TokenRange=(\d+):(\d+)$", ranged)
    assert all(SPACED[int(start) : int(end)] == form for form, start, end in found)
    assert "".join(form for form, *_ in found) == "".join(SPACED.split())
    assert "Spaces" not in ranged and "SpaceAfter=No" in ranged
    assert process(SPACED, input="tokenizer=ranges;normalized_spaces") == ranged
    lines = process(
        "We left. It rained.\nso we\nran", tokenizer="presegmented", output="horizontal"
    )
    assert lines == "We left . It rained .\nso we\nran\n"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("horizontal", "We left .\nThey stayed .\nIt rained .\n"),
        ("horizontal=paragraphs", "We left .\nThey stayed .\n\nIt rained .\n"),
        ("vertical", "We\nleft\n.\n\nThey\nstayed\n.\n\nIt\nrained\n.\n\n"),
        ("vertical=paragraphs", "We\nleft\n.\n\nThey\nstayed\n.\n\n\nIt\nrained\n.\n\n"),
        ("plaintext=normalized_spaces", "We left.\nThey stayed.\n\nIt rained.\n"),
    ],
)
def test_the_outputs(process, output, expected):
    assert process("We  left. They stayed.\n\nIt rained.", output=output, **ALL) == expected
    assert process("", output=output, **ALL) == process("", output=output, parser="") == ""


def test_plain_text_is_the_text_exactly(process):
    for text in (SPACED, "no end", "a\u2003b\x0c\u2028c\x01 \\s d\n\n\n"):
        assert process(text, tokenizer="", output="plaintext") == text
        assert process(process(text, **ALL), output="plaintext") == text


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("horizontal", "\n We\tlike  New\xa0York \r\n# _\n \nGo"),
        ("vertical", "We\tPRON\n like \nNew York\tx\ty\r\n\r\n#\n_\n\n \n\nGo\n\n"),
    ],
)
def test_the_inputs(process, english, kind, data):
    written = process(data, input=kind, output="horizontal=paragraphs")
    assert written == "We like New\xa0York\n# _\n\nGo\n"
    parsed = process(data, input=kind, tagger="", parser="")
    expected = english.parse(["We", "like", "New York"]).to_conllu()
    assert columns(parsed, *range(8))[:3] == columns(expected, *range(8))


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"body": "tokenizer="}, 400, "data is missing"),
        ({"body": "data=&input=xml"}, 400, "no input format 'xml'"),
        ({"body": "data=&output=matxin"}, 400, "no output format 'matxin'"),
        ({"body": "data=&output=conllu=v1"}, 400, "not supported"),
        ({"body": "data=We+left."}, 400, "data:1: "),
        ({"body": "tokenizer=&data=a%0Ab%E9"}, 400, "data:2: not UTF-8"),
        ({"body": "data=" + "a&" * 200}, 400, "%26"),
        ({"body": "input=horizontal&data=" + "a+" * 100_001}, 400, "over 100000 words"),
        (multipart("Zoë".encode("utf-16")), 400, "data:1: not UTF-8"),
        (multipart(b"We left.", ending=b""), 400, "ends before"),
        ({"body": "data=", "Content_Type": "multipart/form-data"}, 400, "cannot be read"),
        ({"body": '{"data": ""}', "Content_Type": "application/json"}, 415, "urlencoded"),
        ({"method": "PUT"}, 405, "Not Allowed"),
        ({"path": "/parse"}, 404, "Not Found"),
        ({"Content_Length": str(LIMIT + 1)}, 413, "4 MiB"),  # before any of the body is sent
        ({"body": bytes(5 * LIMIT), "Connection": "close"}, 413, "4 MiB"),
        ({"body": [bytes(LIMIT), b"a"]}, 413, "4 MiB"),  # in chunks, of no stated length
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_are_one_line_of_text(ask, request_, status, cause):
    found, text = ask(**{"path": "/process", **request_})
    assert found == status and cause in text and text.count("\n") == 1


def test_a_body_at_the_limit_is_taken(ask):
    padding = LIMIT - len(multipart(b"")["body"])
    assert len(columns(ask("/process", **multipart(b"Go".ljust(padding, b"\n")))["result"])) == 1


def test_a_client_may_leave_in_the_middle(address, process):
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("POST", "/process", b"data=", {"Content-Length": "100"})
    assert process("Go", input="horizontal", output="vertical") == "Go\n\n"


def test_a_long_text_gives_what_parse_prints(process):
    text = "".join(f"We didn't sell {n} boats. They left.\n\n" for n in range(4000))
    assert process(text, **ALL) == run("parse", stdin=text.encode()).stdout.decode()


def test_the_pages_patterns_are_checked_against_the_model(ask):
    def trees(pattern, **fields):
        return ask("/trees", urlencode({"data": "Mary left.", "pattern": pattern, **fields}))

    assert trees("{ner:PER}=who")["trees"][0]["matches"] == [[["who", "Mary"]]]
    status, text = trees("{ner:PER}", model="format-1")
    assert status == 400 and "has not learned them" in text
    status, text = trees("{} >dobj {}")
    assert status == 400 and "did you mean 'obj'?" in text


def test_the_page_detects_the_language(ask):
    german = "Die Kinder spielen im Garten, und der Hund ist nicht mit ihnen auf der Straße."
    status, text = ask("/trees", urlencode({"data": german}))
    assert status == 400 and "(German) that this server has no model for" in text
    assert ask("/trees", urlencode({"data": german, "model": "en"}))["language"] == "English"
    with (
        serving("-m", "en", "-m", "de") as address,
        contextlib.closing(http.client.HTTPConnection(address)) as connection,
    ):
        for data, language, code in ((german, "German", "de"), ("We left.", "English", "en")):
            connection.request("POST", "/trees", urlencode({"data": data, "model": ""}))
            assert json.load(connection.getresponse())["language"] == language
            connection.request("POST", "/process?tokenizer&parser", urlencode({"data": data}))
            assert json.load(connection.getresponse())["model"] == code


def test_a_request_in_no_shipped_language_is_refused_unless_the_models_were_named(ask):
    fields = urlencode({"data": "Pies śpi przez cały dzień w ogrodzie, a kot łowi myszy."})
    assert ask("/process?tokenizer", fields)["model"] == "en"
    with serving() as address, contextlib.closing(http.client.HTTPConnection(address)) as client:
        client.request("POST", "/process?tokenizer", fields)
        response = client.getresponse()
        assert response.status == 400 and b"looks like Polish" in response.read()


def reply_to(address, method="POST", path="/process?tokenizer&data=Go", **headers):
    """Return the status, and the origin that may read the reply."""
    with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        connection.request(method, path, None, {k.replace("_", "-"): v for k, v in headers.items()})
        reply = connection.getresponse()
        return reply.status, reply.headers["Access-Control-Allow-Origin"]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1", "Sec_Fetch_Site": "same-site"}, 403),
        ({"method": "OPTIONS", "Origin": "https://other.example"}, 403),
        ({"method": "GET", "Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "image"}, 403),
        ({"method": "GET", "Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"}, 403),
        ({"method": "GET", "Sec_Fetch_Site": "none"}, 200),
        ({"Host": "rebound.example:8001", "Origin": "http://rebound.example:8001"}, 403),
        ({"Host": "127.0.0.1.rebound.example", "method": "GET", "path": "/models"}, 403),
        ({"Host": "localhost:8001", "Origin": "http://localhost:8001"}, 200),
        ({"Host": "[::1]:8001", "Origin": "http://[::1]:8001"}, 200),
        ({"Host": "parser:8001"}, 200),
        ({"Origin": "https://proxy.example", "Sec_Fetch_Site": "same-origin"}, 200),
    ],
    ids=str,
)
def test_other_web_sites_are_refused(address, request_, status):
    assert reply_to(address, **request_) == (status, None)


def test_another_site_may_link_to_the_page(address):
    link = {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"}
    assert reply_to(address, "GET", "/", **link) == (200, None)


@pytest.fixture(scope="module")
def custom_address():
    allowed = ("--allow-origin", "https://Friend.example:443/", "--allow-host", "nlp.example")
    with serving("-m", DATA / "format-1.pydfs", "--timeout", 0.5, *allowed) as address:
        yield address


def test_options_allow_a_site_and_a_host(custom_address):
    friend = "https://friend.example"
    assert reply_to(custom_address, Origin=friend, Sec_Fetch_Site="cross-site") == (200, friend)
    preflight = {"Origin": friend, "Access_Control_Request_Method": "POST"}
    assert reply_to(custom_address, "OPTIONS", **preflight) == (200, friend)
    assert reply_to(custom_address, Origin="http://friend.example") == (403, None)
    assert reply_to(custom_address, Host="NLP.example:8001") == (200, None)
    assert reply_to(custom_address, Host="other.example") == (403, None)
    assert b"not an origin" in run("serve", "--allow-origin", "friend.example", status=2).stderr


HEAD = b"POST /process HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000\r\n\r\n"


def connect(address):
    host, _, port = address.partition(":")
    return socket.create_connection((host, int(port)), timeout=30)


@pytest.mark.parametrize(
    ("sent", "reply"),
    [
        (b"", b""),
        (HEAD[:30], b"HTTP/1.1 408"),
        (HEAD + b"data=", b"HTTP/1.1 408"),
        (HEAD.replace(b"/process", b"/absent") + b"data=", b"HTTP/1.1 404"),
    ],
)
def test_a_stalled_request_is_dropped(custom_address, sent, reply):
    with connect(custom_address) as connection, connection.makefile("rb") as received:
        connection.sendall(sent)
        assert received.read()[:12] == reply


def test_a_slow_upload_may_go_on_but_not_for_ever(custom_address):
    with connect(custom_address) as connection:
        start = time.monotonic()
        connection.sendall(HEAD)
        connection.settimeout(0.05)
        for _ in range(400):
            with contextlib.suppress(TimeoutError):
                assert connection.recv(12) == b"HTTP/1.1 408"
                break
            connection.sendall(b"a")
        assert 4 < time.monotonic() - start < 15


def test_it_says_why_it_cannot_start(address, tmp_path):
    port = address.partition(":")[2]
    assert b"already in use" in run("serve", "-m", "en", "--port", port, status=1).stderr
    assert b"not a port" in run("serve", "--port", 70000, status=2).stderr
    twin = shutil.copy(DATA / "format-1.pydfs", tmp_path / "en.pydfs")
    assert b"called en too" in run("serve", "-m", "en", "-m", twin, "--port", 0, status=1).stderr


def test_udapi_is_a_client(address, english):
    from udapi.core.root import Root
    from udapi.tool.udpipeonline import UDPipeOnline

    tool = UDPipeOnline("en", server=f"http://{address}")
    assert tool.list_models() == ["en", "format-1"]
    assert tool.segment_text("We sold it.  They left.") == ["We sold it.", "They left."]
    text = "Zoë didn't sell the boats."
    (sentence,) = english(text)
    assert tool.perform_request({"data": text, **ALL}) == english(text).to_conllu()
    raw, tokenized = Root(), Root()
    raw.text = text
    tool.tokenize_tag_parse_tree(raw, ranges=True)
    assert raw.descendants[0].misc["TokenRange"] == "0:3"
    for word in sentence:
        tokenized.create_child(form=word.form)
    tool.tag_parse_tree(tokenized)
    for tree in (raw, tokenized):
        found = [(n.form, n.lemma, n.upos, n.parent.ord, n.deprel) for n in tree.descendants]
        assert found == [(w.form, w.lemma, w.upos, w.head, w.deprel) for w in sentence]


@pytest.mark.browser
def test_the_page(address):
    from playwright.sync_api import expect, sync_playwright

    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "400" in line.text or problems.append(line.text))
        page.on("request", lambda r: r.url.startswith(f"http://{address}/") or problems.append(r))
        page.goto(f"http://{address}/")

        def parse(status, **fields):
            for name, value in fields.items():
                page.fill(f"#{name}", value)
            page.click("button")
            expect(page.locator("#status")).to_contain_text(status, timeout=60_000)
            return page.locator("figcaption").all_text_contents()

        assert len(parse("2 sentences", data="We sold the boats. They left.")) == 2
        assert "nsubj" in page.locator("svg text").all_text_contents()
        assert parse("1 match in 2", pattern="{}=verb >obj {}=what") == ["We sold the boats."]
        assert page.locator("svg .marked").all_text_contents() == ["sold", "boats"]
        assert page.inner_text("li") == "verb: sold, what: boats"
        assert not parse("character", pattern="{} >>> {")
        assert len(parse("the first 100", data="Go.\n\n" * 101, pattern="")) == 100

        text = "Mary Smith sold the boats in Boston" + ", and then she left" * 12 + "."
        parse("1 sentence", data=text)
        assert page.inner_text("#language") == "Parsed as English (chosen automatically)"
        assert page.locator(".entity").all_text_contents() == ["Mary SmithPER", "BostonLOC"]
        boats = page.locator("tr").nth(5).locator("td").all_text_contents()
        assert boats == ["5", "boats", "boat", "NOUN", "NNS", "Number=Plur", "3", "obj"]
        assert "sell" in page.locator("svg text").all_text_contents()
        assert page.locator("svg").bounding_box()["width"] <= page.viewport_size["width"]
        page.uncheck("#fit")
        assert page.locator("svg").bounding_box()["width"] > 2 * page.viewport_size["width"]
        with page.expect_download() as download:
            page.click("#download")
        assert download.value.path().read_text() == pydfs.load(entities=True)(text).to_conllu()

        markup = '<b>bold</b> <img src="x"> &amp;'
        assert " ".join(parse("match", data=markup, pattern="{}=any")) == markup
        assert page.locator("b, img").count() == 0

        assert page.locator("option").all_text_contents() == ["Detect", "English", "format-1"]
        page.select_option("#model", "format-1")
        parse("1 sentence", data="dea noa vea nob pua", pattern="")
        (own,) = pydfs.load(DATA / "format-1.pydfs")("dea noa vea nob pua")
        assert set(own.deprels) <= set(page.locator("svg text").all_text_contents())
    assert not problems


def test_a_lexicon_is_given_at_the_start_and_never_by_a_request(tmp_path, process):
    (tmp_path / "lemmas.tsv").write_text("boats\tvessel\tNOUN\n")
    fields = {"data": "We sold boats.", **ALL}
    assert "\tboat\t" in process(**fields, lexicon=tmp_path / "lemmas.tsv")
    with (
        serving("-m", "en", "--lexicon", tmp_path / "lemmas.tsv") as address,
        contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection,
    ):
        connection.request("POST", "/process", urlencode(fields))
        assert "\tvessel\t" in json.load(connection.getresponse())["result"]
