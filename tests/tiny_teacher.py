"""The data and the recipe of a teacher of three invented treebanks."""

import random

from helpers import invent_treebank

HAN_WORDS = ["北京", "我", "大学生", "喜欢", "的", "大家", "生活"]
RECIPE = """
licence = "CC0"
encoder = "{encoder}"
epochs = 6
entities = ["xx_plain"]
segmented = ["qq_han"]
segmenter_epochs = 12
references = {{ xx_plain = 14000, en_ewt = 3000, qq_han = 300 }}
others = {{ xx_other = 8000 }}

[treebanks]
xx_plain = {{ name = "Invented-Plain", release = "1", licence = "CC0", makers = "" }}
xx_other = {{ name = "Invented-Other", release = "1", licence = "CC0", makers = "" }}
qq_han = {{ name = "Unspaced-Han", release = "1", licence = "CC0", makers = "" }}
"""


def other_convention(word):
    """The same words, with other names for the determiner's tag and the object's label."""
    form, upos, xpos, feats, head, deprel = word
    return form, upos.replace("DET", "PRON"), xpos, feats, head, deprel.replace("obj", "iobj")


def write_han(path, count, seed, cut=lambda word: [word]):
    rng, lines = random.Random(seed), []
    for _ in range(count):
        forms = [part for word in rng.choices(HAN_WORDS, k=6) for part in cut(word)]
        for number, form in enumerate(forms, 1):
            label = "dep" if number > 1 else "root"
            lines.append(f"{number}\t{form}\t_\tX\t_\t_\t{number - 1}\t{label}\t_\tSpaceAfter=No\n")
        lines.append("\n")
    path.write_text("".join(lines), "utf-8")
    return path


def write_data(data, encoder):
    """Return the recipe's path. In the invented language, a noun is a place."""
    for name in ("ud/xx_plain", "ud/xx_other", "ud/qq_han", "treebanks/en_ewt"):
        (data / name).mkdir(parents=True)
    (data / "entities/xx_plain").mkdir(parents=True)
    for seed, (part, count) in enumerate({"train": 300, "dev": 20, "test": 40}.items()):
        plain = invent_treebank(data / f"ud/xx_plain/{part}.conllu", count, seed)
        other = data / f"ud/xx_other/{part}.conllu"
        invent_treebank(other, count, 10 + seed, change=other_convention)
        invent_treebank(data / f"treebanks/en_ewt/{part}.conllu", count, 20 + seed)
        write_han(data / f"ud/qq_han/{part}.conllu", count, seed)
        rows = (line.split("\t") for line in plain.read_text().splitlines())
        tags = (
            f"{row[0]}\t{row[1]}\t{'B-LOC' if row[3] == 'NOUN' else 'O'}" if row[0] else ""
            for row in rows
        )
        (data / f"entities/xx_plain/{part}.iob2").write_text("\n".join(tags) + "\n")
    (data / "recipe.toml").write_text(RECIPE.format(encoder=encoder.as_posix()))
    return data / "recipe.toml"
