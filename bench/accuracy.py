"""Score a model on a gold file, from its tags, from its tokens and from its raw text.

The raw text is the `# text` lines joined by spaces, with a blank line at each paragraph.
"""

import argparse
import re

import pydfs


def raw_text(sentences: list[pydfs.Sentence]) -> str:
    text = ""
    for rows in map(pydfs.Sentence.to_conllu, sentences):
        text += "\n\n" if re.search("^# new(par|doc)", rows, re.MULTILINE) else " "
        text += "".join(re.findall("^# text = (.*)", rows, re.MULTILINE))
    return text


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("gold")
    cli.add_argument("model", nargs="?", help="(default: the English model)")
    options = cli.parse_args()
    gold = list(pydfs.read_conllu(options.gold))
    parser = pydfs.load(options.model)
    results = {
        "Gold tags": parser.parse_all(gold),
        "Gold tokens": pydfs.load(options.model, retag=True).parse_all(gold),
        "Raw text": iter(parser(raw_text(gold))),
    }
    names = ("Tokens", "Sentences", "Words", "UPOS", "XPOS", "Feats", "Lemmas", "UAS", "LAS")
    print(f"| From | {' | '.join(names)} |\n| --- |{' ---: |' * len(names)}")
    for start, parsed in results.items():
        scores = pydfs.evaluate(gold, parsed)
        print(
            f"| {start} | " + " | ".join(f"{getattr(scores, n.lower()):.2f}" for n in names) + " |"
        )


if __name__ == "__main__":
    main()
