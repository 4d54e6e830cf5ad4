import polars as pl
import pytest

from selpref.lexicon.bias import USES, verb_bias
from selpref.schemas import COUNTS
from selpref.store import Store, readings
from selpref.store.writer import writing

GIFT = {"obj": "gift", "obj_option": "np"}
FRAMES = {
    "direct_object": GIFT,
    "finite_clause": {"comp": "sing", "comp_option": "finite"},
    "infinitive": {"comp": "sing", "comp_option": "infinitive"},
    "intransitive": {"pp": "barn", "pp_option": "in"},
    "ditransitive": GIFT | {"iobj": "girl", "iobj_option": "np"},
    "passive": GIFT | {"voice": "passive"},
    "prepositional_dative": GIFT | {"iobj": "girl", "iobj_option": "preposition"},
    "object_and_clause": GIFT | {"comp": "sing", "comp_option": "finite"},
    "other": {"comp": "sing", "comp_option": "gerund"},
}


def test_each_occurrence_has_one_use(tmp_path):
    verb = {"verb": "promise", "pos": "VERB", "voice": "active"}
    frames = [verb | frame | {"count": n} for n, frame in enumerate(FRAMES.values(), 1)]
    words = [{"form": "promised", "lemma": "promise", "upos": "VERB", "count": 45}]
    with writing(tmp_path / "model") as draft:
        draft.manifest |= {"language": "en", "sources": [], "parser": None, "settings": {}}
        draft.put_table("frames", pl.DataFrame(frames, COUNTS["frames"]))
        draft.put_table("words", pl.DataFrame(words, COUNTS["words"]))
        readings.train(draft)
    known, unknown = verb_bias(Store(tmp_path / "model"), ["Promised", "wug"]).iter_rows(named=True)
    assert [known[f"{use}_count"] for use in FRAMES] == list(range(1, 10))
    assert [known[use] for use in USES] == pytest.approx([n / 45 for n in range(1, 10)])
    assert (unknown["passive"], unknown["note"]) == (None, "'wug' was not seen as a verb")
