import random

from helpers import invent_sentence, to_conllu

import pydfs


def test_a_sentence_at_the_limit_is_learned_in_windows(tmp_path, test_file):
    rng, words, root = random.Random(0), [], 0
    while len(words) + len(clause := invent_sentence(rng)) <= 5000:
        before = len(words)
        words += [(*w[:4], w[4] + before if w[4] else root, w[5]) for w in clause]
        root = root or [word[4] for word in words].index(0) + 1
    (tmp_path / "long").write_text(to_conllu([words]))
    parser = pydfs.train(tmp_path / "long", dev=test_file)
    assert parser.info()["words"] == len(words) > 4950
    # An arc of thousands of words would make every list of candidates that long.
    assert parser._archive.array("lengths").max() < 400
    gold = list(pydfs.read_conllu(test_file))
    assert pydfs.evaluate(gold, parser.parse_all(gold)).uas > 80
