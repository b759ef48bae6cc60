import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from helpers import DATA, EXAMPLE_TEXT, ROOT, run

import pydfs
from pydfs._base.word import misc_value

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors, each a process of its own."""
    import pyspark
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    # A local cluster writes its logs under SPARK_HOME, so that is a copy made of links.
    shutil.copytree(pyspark.__path__[0], folder / "home", copy_function=os.symlink)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(folder / "home"))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.chdir(folder)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config("spark.ui.enabled", "false").getOrCreate() as session:
            yield session


def command_line_words(text, *flags):
    lines = run("parse", "--from", "text", "--to", "jsonl", *flags, stdin=text.encode()).stdout
    return [
        [
            {k: v for k, v in word.items() if k not in ("deps", "misc")}
            for word in json.loads(line)["words"]
        ]
        for line in lines.splitlines()
    ]


def spark_words(row):
    return [[word.asDict() for word in sentence.words] for sentence in row.sentences]


def test_each_row_gets_the_trees_of_the_command_line(spark):
    texts = [
        EXAMPLE_TEXT.read_text("utf-8"),
        "",
        'Café "日本"\u2028\\ \x00 _',
        None,
        "Dogs bark. " * 60_000,
    ]
    frame = spark.createDataFrame(list(enumerate(texts)), "n int, text string").repartition(3)
    rows = sorted(pydfs.spark.parse(frame, "text").collect(), key=lambda row: row.n)
    assert [(row.text, row.sentences_error) for row in rows] == [(text, None) for text in texts]
    assert rows[3].sentences is None and rows[0].sentences[2].text == "Have you ever seen a puffin?"
    for row in (*rows[:3], rows[4]):
        assert spark_words(row) == command_line_words(row.text)


def test_each_row_gets_its_own_language(spark):
    rows = [
        ("The dog sleeps in the garden.", None),
        ("Der Hund schläft im Garten. Die Katze nicht.", None),
        ("Pies śpi przez cały dzień w ogrodzie.", None),
        ("Hotel", "sv"),
    ]
    frame = spark.createDataFrame(rows, "text string, code string").coalesce(1)
    parsed = pydfs.spark.parse(frame, "text", language_field="code").collect()
    languages = [[sentence.lang for sentence in row.sentences] for row in parsed]
    assert languages == [["en"], ["de", "de"], ["und"], ["sv"]]
    assert spark_words(parsed[1]) == command_line_words(rows[1][0], "-m", "de")
    assert {word.head for word in parsed[2].sentences[0].words} == {None}


def test_a_bad_row_does_not_fail_the_job(spark):
    frame = spark.createDataFrame([(b"Caf\xe9",), (b"Fine.",)], "raw binary").selectExpr(
        "cast(raw as string) text"
    )
    rows = pydfs.spark.parse(frame, "text", output="s").selectExpr("s[0].text", "s_error").collect()
    assert [tuple(row) for row in rows] == [(None, "not UTF-8 at byte 3"), ("Fine.", None)]


def test_a_custom_model_is_sent_to_the_executors(spark, tmp_path):
    shutil.copy(DATA / "format-1.pydfs", tmp_path / "model")
    text = "dea noas vea nob prax nocs."
    frame = pydfs.spark.parse(
        spark.createDataFrame([(text,)] * 12, "text string").repartition(6),
        "text",
        model=tmp_path / "model",
    )
    (tmp_path / "model").unlink()
    wanted = command_line_words(text, "-m", DATA / "format-1.pydfs")
    assert [spark_words(row) for row in frame.collect()] == [wanted] * 12


def test_a_worker_loads_the_model_once_for_all_its_tasks(spark, monkeypatch):
    import pyarrow as pa
    from pyspark import cloudpickle

    frame = spark.createDataFrame([("Dogs bark.",)], "text string")
    tasks, map_in_arrow = [], type(frame).mapInArrow

    def note_task(self, task, schema):
        tasks.append(cloudpickle.dumps(task))
        return map_in_arrow(self, task, schema)

    monkeypatch.setattr(type(frame), "mapInArrow", note_task)
    pydfs.spark.parse(frame, "text", model="en", max_loss=0.3)
    (task,) = tasks
    made, make = [], pydfs.Parser.__init__
    monkeypatch.setattr(
        pydfs.Parser, "__init__", lambda *all, **named: made.append(make(*all, **named))
    )
    batch, counts = pa.RecordBatch.from_pydict({"text": ["Dogs bark."]}), []
    for _ in range(3):
        (result,) = cloudpickle.loads(task)(iter([batch]))
        assert result["sentences"][0][0]["text"].as_py() == "Dogs bark."
        counts.append(len(made))
    assert 0 < counts[0] == counts[2]


def test_wrong_arguments_fail_on_the_driver(spark):
    frame = spark.createDataFrame([(1, "a")], "n int, sentences string")
    for column, options, message in (
        ("n", {}, "not a column of strings"),
        ("sentences", {}, "already"),
        ("sentences", {"output": "x", "model": "absent"}, "No such file"),
    ):
        with pytest.raises(ValueError, match=message):
            pydfs.spark.parse(frame, column, **options)


def test_column_names_are_compared_as_spark_compares_them(spark):
    frame = spark.createDataFrame([("Go.", "x")], "Text string, TREES_error string")
    assert pydfs.spark.parse(frame, "text").columns[:3] == ["Text", "TREES_error", "sentences"]
    for output in ("TEXT", "trees"):
        with pytest.raises(ValueError, match="already"):
            pydfs.spark.parse(frame, "Text", output=output)
    twins = frame.toDF("Text", "text")
    with pytest.raises(ValueError, match="several columns"):
        pydfs.spark.parse(twins, "text")
    spark.conf.set("spark.sql.caseSensitive", "true")
    try:
        (row,) = pydfs.spark.parse(twins, "text", output="TEXT").collect()
        assert row.TEXT[0].text == "x"
    finally:
        spark.conf.unset("spark.sql.caseSensitive")


def test_the_manuals_example_runs(spark, tmp_path, capsys):
    (example,) = re.findall(
        r"```python\n(from pyspark.*?)```",
        (ROOT / "docs/integrations.md").read_text("utf-8"),
        re.DOTALL,
    )
    shutil.copy(EXAMPLE_TEXT, tmp_path)
    exec(example.replace('"corpus"', repr(str(tmp_path))), {"spark": spark})
    assert re.search(r"ferry\| +1", capsys.readouterr().out)


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the executor through /proc.")
def test_a_job_in_two_languages_survives_the_death_of_an_executor(spark, tmp_path):
    """This comes last, since the cluster then has to replace the executor."""
    texts = {"en": "Mary Smith sold {} boats in Boston.", "sv": "Anna sålde {} båtar i Stockholm."}
    rows = [(code, text.format(n)) for n in range(2, 40) for code, text in texts.items()]
    frame = spark.createDataFrame(rows, "lang string, text string").repartition(2)
    english, swedish = (
        pydfs.spark.parse(frame.where(frame.lang == code), "text", model=code, entities=True)
        for code in texts
    )
    parsed = english.union(swedish)

    def kill_the_executor_once(batches):
        for batch in batches:
            yield batch
            try:
                (tmp_path / "killed").touch(exist_ok=False)
            except FileExistsError:
                continue
            # The nearest Java process above this Python worker is its executor.
            pid = os.getpid()
            while b"CoarseGrainedExecutorBackend" not in Path(f"/proc/{pid}/cmdline").read_bytes():
                pid = int(re.search(r"PPid:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
            os.kill(pid, signal.SIGKILL)
            (tmp_path / "killed").write_text(str(pid))
            os._exit(1)

    found = parsed.mapInArrow(kill_the_executor_once, parsed.schema).collect()
    assert (tmp_path / "killed").read_text().isdigit()
    assert sorted((row.lang, row.text) for row in found) == sorted(rows)
    parsers = {code: pydfs.load(code, entities=True) for code in texts}
    for row in found:
        (sentence,) = parsers[row.lang](row.text)
        words = row.sentences[0].words
        assert [tuple(word)[:8] for word in words] == [word[:8] for word in sentence]
        assert [word.entity for word in words] == [misc_value(w.misc, "NE") for w in sentence]
        assert words[-2].entity == "B-LOC"


def test_each_call_uses_its_own_lexicon(spark):
    frame = spark.createDataFrame([("Boats sank.",)], "text string").coalesce(1)
    for lemma in ("vessel", "ship"):
        (row,) = pydfs.spark.parse(frame, "text", lexicon=[("boats", lemma, "NOUN")]).collect()
        assert row.sentences[0].words[0].lemma == lemma


def test_enhanced_gives_each_word_its_deps(spark):
    frame = spark.createDataFrame([("She wanted to sing.",)], ["text"])
    (row,) = pydfs.spark.parse(frame, "text", enhanced=True).collect()
    assert row.sentences[0].words[0].deps == "2:nsubj|4:nsubj:xsubj"
