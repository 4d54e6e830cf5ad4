"""A corpus small enough to work out any evaluation by hand."""

import selpref

# pear 8, plum 7, fig 6, rope 8, cord 7, wire 6, crumb 2, bun 1
OBJECTS = {
    "eat": {"pear": 6, "plum": 5, "crumb": 2, "bun": 1},
    "peel": {"pear": 2, "plum": 2, "fig": 6},
    "tie": {"rope": 6, "cord": 5},
    "coil": {"rope": 2, "cord": 2, "wire": 6},
}


def write_conllu(path, objects):
    """A sentence "they VERB NOUN" for each count of {verb: {noun: count}}."""
    sentence = (
        "1\tthey\tthey\tPRON\t_\t_\t2\tnsubj\t_\t_\n"
        "2\t{0}\t{0}\tVERB\t_\tVerbForm=Fin\t0\troot\t_\t_\n"
        "3\t{1}\t{1}\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
    )
    pairs = [(verb, *item) for verb, nouns in objects.items() for item in nouns.items()]
    path.write_text("".join(sentence.format(v, n) * count for v, n, count in pairs), "utf-8")
    return path


def build_store(folder):
    corpus = write_conllu(folder / "corpus.conllu", OBJECTS)
    return selpref.build(corpus, folder / "model", workers=1).store
