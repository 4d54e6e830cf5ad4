import random
from collections import Counter
from math import log, log2

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2
from tiny_resources import with_resources

from selpref.errors import InputError
from selpref.scorers import wordnet_scorer
from selpref.scorers.clark_weir import critical_value
from selpref.scorers.treecut import description_length

# Li & Abe's example. Bugs also crawl, so that flying is a preference.
ANIMALS = "animal -, bird animal swallow crow eagle bird, insect animal bug bee insect"
FLY = "fly subj crow 2, fly subj eagle 2, fly subj bird 4, fly subj bee 2, crawl subj bug 10"
# Each noun is in two classes. Bird, insect, animal: .4, .1, .5 for "fly"; .2, .3, .5 for any verb.
STRENGTH = 0.4 * log2(0.4 / 0.2) + 0.1 * log2(0.1 / 0.3)


@pytest.fixture(scope="module")
def fly(tmp_path_factory):
    return with_resources(tmp_path_factory.mktemp("fly"), FLY, ANIMALS)


def test_resnik_by_hand(fly):
    assert fly.score("fly", "agent", "swallow", scorer="resnik") == pytest.approx(0.4 / STRENGTH)
    assert fly.score("fly", "agent", "bee", scorer="resnik") == pytest.approx(0)  # as an animal


def test_strength_and_classes(fly):
    assert fly.strength(["flying", "swim"], "subject").rows() == [
        ("flying", "agent", pytest.approx(STRENGTH), 10, "read 'flying' as 'fly'"),
        ("swim", "agent", None, 0, "'swim' has no seen agent that is in WordNet"),
    ]
    classes = fly.classes("fly", "agent")
    assert classes["class"].to_list() == ["bird.n.01", "animal.n.01", "insect.n.01"]
    assert classes.row(0)[1:] == pytest.approx((0.4 / STRENGTH, 0.4, 0.2, "bird, crow, eagle"))
    assert classes["association"].sum() == pytest.approx(1)
    with pytest.raises(InputError, match="'fly' has no seen patient"):
        fly.classes("fly", "patient")


def test_resnik_divides_a_count_among_all_classes(tmp_path):
    synsets = "thing -, animal thing bat cow, club thing bat"
    model = with_resources(tmp_path, "swing obj bat 3, milk obj cow 2", synsets)
    classes = model.classes("swing", "patient").sort("class")
    assert classes["class"].to_list() == ["animal.n.01", "club.n.01", "thing.n.01"]
    assert classes["probability"].to_list() == pytest.approx([1 / 3] * 3)
    assert classes["prior"].to_list() == pytest.approx([2 / 5, 1 / 5, 2 / 5])


def test_no_preference_is_no_association(tmp_path):
    model = with_resources(tmp_path, "fly subj crow 2, fly subj bee 1", ANIMALS)
    assert model.score("fly", "agent", "crow", scorer="resnik") is None
    assert model.strength("fly", "agent")["strength"].item() == pytest.approx(0)


def test_the_classes_command(fly, run):
    result = run("classes", "fly", "agent", "--top", 1, "--model", fly.store.path)
    row = pl.read_csv(result.out.encode()).row(0, named=True)
    assert (row["class"], row["strength"]) == ("bird.n.01", pytest.approx(STRENGTH, abs=1e-4))


@pytest.mark.parametrize(
    ("counts", "sizes", "bits"),
    [
        ([10], [7], 28.07),
        ([8, 2], [4, 3], 28.05),
        ([8, 0, 2, 0], [4, 1, 1, 1], 28.20),
        ([0, 2, 2, 4, 0, 2, 0], [1] * 7, 29.19),
    ],
)
def test_li_and_abes_description_lengths(counts, sizes, bits):
    length = description_length(np.array(counts), np.array(sizes), 10).sum() - log2(10) / 2
    assert length == pytest.approx(bits, abs=0.006)


def test_treecut_takes_the_shortest_cut(fly):
    fits = [fly.score("fly", "agent", noun, scorer="treecut") for noun in ("swallow", "bug")]
    assert fits == pytest.approx([8 / (10 * 4), 2 / (10 * 3)])


def test_clark_weir_by_hand(tmp_path):
    # Of 20 each, 10 crows, 8 eagles, 2 bees and no bugs fly. G² is 0.4 among birds, 2.9 among
    # insects, and 19 between the two.
    model = with_resources(
        tmp_path,
        "fly subj crow 10, fly subj eagle 8, fly subj bee 2, "
        "sit subj crow 10, sit subj eagle 12, sit subj bee 18, sit subj bug 20",
        "animal -, bird animal, insect animal, crow bird crow, eagle bird eagle, dodo bird dodo, "
        "bee insect bee, bug insect bug",
    )

    def fits(scorer):
        nouns = ("crow", "eagle", "bee", "bug", "dodo")
        return [model.score("fly", "agent", noun, scorer=scorer) for noun in nouns]

    assert fits("clark-weir") == pytest.approx([0.45, 0.45, 0.05, 0.05, None])
    assert fits("clark-weir:alpha=0.1") == pytest.approx([0.45, 0.45, 0.1, 0, None])
    with pytest.raises(InputError, match="between 0 and 1"):
        fits("clark-weir:alpha=5")


@pytest.mark.parametrize("alpha", [0.9, 0.05, 0.0001])
@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 661])
def test_critical_values(freedom, alpha):
    assert critical_value(freedom, alpha) == pytest.approx(chi2.isf(alpha, freedom), rel=1e-5)


class Forest:
    """A random hierarchy with ambiguous nouns, and the papers' algorithms as they state them."""

    def __init__(self):
        rng = random.Random(1)
        self.parent = {c: rng.randrange(c // 2 + 1) for c in range(1, 30)}
        self.senses = {f"n{n}": rng.sample(range(30), rng.randint(1, 3)) for n in range(50)}
        self.counts = {
            f"v{v}": {n: int(rng.paretovariate(0.8)) for n in rng.sample(list(self.senses), 6 * v)}
            for v in range(1, 7)
        }

    def model(self, folder):
        words = [" ".join(n for n, cs in self.senses.items() if c in cs) for c in range(30)]
        synsets = [f"{c} {self.parent.get(c, '-')} {words[c]}" for c in range(30)]
        triples = [f"{v} obj {n} {k}" for v, ns in self.counts.items() for n, k in ns.items()]
        return with_resources(folder, ",".join(triples), ",".join(synsets))

    def children(self, c):
        return [child for child, parent in self.parent.items() if parent == c]

    def own(self, c):
        return [(n, c) for n, concepts in self.senses.items() if c in concepts]

    def leaves(self, c):
        return self.own(c) + [leaf for child in self.children(c) for leaf in self.leaves(child)]

    def f(self, leaves, verbs):
        return sum(self.counts[v].get(n, 0) / len(self.senses[n]) for n, _ in leaves for v in verbs)

    def treecut(self, verb):
        total = sum(self.counts[verb].values())

        def bits(cut):
            seen = [(f, len(leaves)) for leaves in cut if (f := self.f(leaves, [verb]))]
            return len(cut) / 2 * log2(total) - sum(f * log2(f / total / k) for f, k in seen)

        def find(c):
            below = [[leaf] for leaf in self.own(c)]
            below += [leaves for child in self.children(c) for leaves in find(child)]
            return min([self.leaves(c)], below, key=bits) if below else []

        fits = Counter()
        for leaves in find(0):
            for noun, _ in leaves:
                fits[noun] += self.f(leaves, [verb]) / total / len(leaves)
        return fits

    def clark_weir(self, verb):
        def differ(c):
            rows = [
                (self.f(s, [verb]), self.f(s, self.counts))
                for s in map(self.leaves, self.children(c))
            ]
            rows = [(k, n) for k, n in rows if n]
            if len(rows) < 2:
                return False
            p = sum(k for k, _ in rows) / sum(n for _, n in rows)
            cells = [cell for k, n in rows for cell in ((k, n * p), (n - k, n - n * p))]
            g2 = 2 * sum(o * log(o / e) for o, e in cells if o > 1e-9)
            return g2 > chi2.isf(0.05, len(rows) - 1)

        def weight(c):
            top, prior = c, self.f(self.own(c), self.counts)
            while top and not differ(self.parent[top]):
                top = self.parent[top]
            leaves = self.leaves(top)
            return prior and prior * self.f(leaves, [verb]) / self.f(leaves, self.counts)

        weights = [weight(c) for c in range(30)]
        return {n: max(weights[c] for c in cs) / sum(weights) for n, cs in self.senses.items()}


@pytest.mark.parametrize("scorer", ["treecut", "clark-weir"])
def test_batches_agree_with_the_plain_algorithm(tmp_path, monkeypatch, scorer):
    monkeypatch.setattr(wordnet_scorer, "_BATCH", 40)
    forest = Forest()
    plain = getattr(forest, scorer.replace("-", "_"))
    rows = [(v, "obj", n, fit) for v in forest.counts for n, fit in plain(v).items()]
    table = pl.DataFrame(rows, schema=["verb", "role", "noun", "plain"], orient="row")
    scored = forest.model(tmp_path).score_table(table, scorer=scorer)
    assert scored["plain"].n_unique() > 50
    assert scored["fit"].fill_null(0).to_list() == pytest.approx(scored["plain"].to_list())
