"""The treebanks that recipes draw on. None is under a non-commercial licence or the GPL."""

from typing import NamedTuple


class Treebank(NamedTuple):
    name: str  # of its repository, after `UD_`
    release: str
    makers: str
    licence: str = "CC BY-SA 4.0"
    folder: str = "ud"  # within the data folder


TREEBANKS = {
    "af_afribooms": Treebank("Afrikaans-AfriBooms", "2.18", "Dirix, Augustinus and van Niekerk"),
    "da_ddt": Treebank("Danish-DDT", "2.17", "Johannsen, Martínez Alonso and Plank"),
    "de_gsd": Treebank(
        "German-GSD", "2.16", "Petrov, Seeker, McDonald, Nivre, Zeman, Boyd and Blaschke"
    ),
    "en_ewt": Treebank(
        "English-EWT",
        "2.16",
        "Silveira, Dozat, Manning, Schuster, Bauer, Schneider and others",
        folder="treebanks",
    ),
    "es_gsd": Treebank("Spanish-GSD", "2.16", "Ballesteros, Martínez Alonso, McDonald and others"),
    "fr_gsd": Treebank("French-GSD", "2.16", "de Marneffe, Guillaume, McDonald and others"),
    "fr_sequoia": Treebank(
        "French-Sequoia", "2.16", "Candito, Seddah, Perrier and Guillaume", "LGPL-LR"
    ),
    "it_markit": Treebank(
        "Italian-MarkIT", "2.17", "Paccosi, Palmero Aprosio and Tonelli", "CC BY 4.0"
    ),
    "it_twittiro": Treebank("Italian-TWITTIRO", "2.17", "Cignarella, Bosco and Sanguinetti"),
    "ja_gsd": Treebank(
        "Japanese-GSD", "2.9", "Omura, Miyao, Kanayama, Matsuda, Asahara and others"
    ),
    "ko_gsd": Treebank("Korean-GSD", "2.10", "McDonald, Nivre, Zeman, Choi, Han, Hwang and Chun"),
    "nb_bokmaal": Treebank("Norwegian-Bokmaal", "2.11", "Øvrelid, Jørgensen and Hohle"),
    "nl_alpino": Treebank(
        "Dutch-Alpino",
        "2.16",
        "Bouma, van Noord, Zeman and Žabokrtský",
        "CC BY-SA 4.0; converted again from the Alpino repository, which is under LGPL 2.1",
    ),
    "pt_bosque": Treebank(
        "Portuguese-Bosque", "2.16", "Rademaker, Freitas, Bick and others", folder="treebanks"
    ),
    "ru_gsd": Treebank("Russian-GSD", "2.16", "McDonald, Nikolaev and Lyashevskaya"),
    "ru_taiga": Treebank("Russian-Taiga", "2.7", "Lyashevskaya, Rudina and Zhuravleva"),
    "sv_talbanken": Treebank("Swedish-Talbanken", "2.8", "Teleman's team, Nivre and Smith"),
    "uk_parlamint": Treebank("Ukrainian-ParlaMint", "2.15", "Shvedova and Lukashevskyi"),
    "zh_gsdsimp": Treebank("Chinese-GSDSimp", "2.12", "Qi and Yasuoka"),
}
