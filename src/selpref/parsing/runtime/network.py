"""The word encoder and the tagger."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from spacy.language import Language

from selpref.parsing.docs import make_doc
from selpref.parsing.runtime.transitions import ArcEager

_BLOCK = 384  # tokens encoded together
_LANE = 128  # tokens after which a passage is cut at its next clear sentence boundary


def supports(nlp: Language) -> bool:
    """Whether a pipeline is built like `en_core_web_sm`, `_md` and `_lg`."""
    if nlp.pipe_names != ["tok2vec", "tagger", "parser"]:
        return False
    tok2vec, tagger, parser = (nlp.get_pipe_config(name)["model"] for name in nlp.pipe_names)
    expected: list[tuple[Any, dict[str, object]]] = [
        (tok2vec.get("embed", {}), {"@architectures": "spacy.MultiHashEmbed.v2"}),
        (tok2vec.get("encode", {}), {"@architectures": "spacy.MaxoutWindowEncoder.v2"}),
        (tok2vec.get("encode", {}), {"window_size": 1}),
        (tagger, {"@architectures": "spacy.Tagger.v2"}),
        (tagger.get("tok2vec", {}), {"@architectures": "spacy.Tok2VecListener.v1"}),
        (parser, {"@architectures": "spacy.TransitionBasedParser.v2", "maxout_pieces": 2}),
        (parser, {"use_upper": True, "extra_state_tokens": False}),
        (parser.get("tok2vec", {}), {"@architectures": "spacy.Tok2VecListener.v1"}),
    ]
    return all(wanted.items() <= found.items() for found, wanted in expected)


class Network:
    """Tags and parses words with the weights of a pipeline that `supports` accepts."""

    def __init__(self, nlp: Language) -> None:
        pipes: list[Any] = [nlp.get_pipe(name) for name in nlp.pipe_names]
        tok2vec, tagger, parser = pipes
        self._vocab = nlp.vocab
        self._embed = tok2vec.model.get_ref("embed")
        encoder = tok2vec.model.get_ref("encode")
        self._layers = [
            (_maxout(maxout), norm.get_param("G")[:, None], norm.get_param("b")[:, None])
            for maxout, norm in zip(
                _named(encoder, "maxout"), _named(encoder, "layernorm"), strict=True
            )
        ]
        self._tags = pl.Series(tagger.labels)
        heads = _named(tagger.model, "softmax") + _named(parser.model.get_ref("tok2vec"), "linear")
        self._output = np.vstack([layer.get_param("W") for layer in heads]).T.copy()
        self._output_bias = np.concatenate([layer.get_param("b") for layer in heads])
        self._parser = ArcEager(parser)

    def annotate(self, words: pl.DataFrame) -> pl.DataFrame:
        """`tag`, `parent` (the head's row; a root's own) and `relation` for tokenised words.

        If the words have a `file` column, no file's result depends on the others. A product of
        matrices rounds a row by its place, so each is encoded apart, and their joint moves are
        scored in double precision, where rounding is too small to change one.
        """
        if "file" in words.columns:
            parts = [self._vectors(part) for part in words.partition_by("file")]
            tags, vectors = map(np.concatenate, zip(*parts, strict=True))
            vectors = vectors.astype(np.float64)
        else:
            tags, vectors = self._vectors(words)
        parents, relations = self._parser.parse(vectors, _lanes(words))
        return pl.DataFrame({"tag": self._tags[tags], "parent": parents, "relation": relations})

    def _vectors(self, words: pl.DataFrame) -> tuple[NDArray[np.intp], NDArray[Any]]:
        spelling = ["form", "norm", "space"]
        types = words.select(spelling).unique(maintain_order=True).with_row_index("type")
        ids = words.join(types, on=spelling, maintain_order="left")["type"].to_numpy()
        embedded = np.vstack(
            [
                self._embed.predict([make_doc(self._vocab, part)])[0]
                for part in types.iter_slices(2048)
            ]
        )
        return self._encode(embedded, ids, words["passage"].rle_id().to_numpy())

    def _encode(
        self, embedded: NDArray[np.float32], ids: NDArray[Any], passage: NDArray[Any]
    ) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """Each word's tag and its vector for the parser. Zeros keep passages apart, as in spaCy."""
        reach = len(self._layers)
        places = np.arange(len(ids)) + reach * passage.astype(np.int64)
        blocks = places[-1] // _BLOCK + 1
        padded = np.full(blocks * _BLOCK + 2 * reach, len(embedded))
        padded[places + reach] = ids
        table = np.vstack([embedded, np.zeros_like(embedded[:1])])
        tags = np.empty(blocks * _BLOCK, np.intp)
        vectors = np.empty((len(tags), self._output.shape[1] - len(self._tags)), np.float32)
        for start in range(0, len(tags), _BLOCK):
            block = slice(start, start + _BLOCK)
            encoded = self._convolve(table[padded[start : block.stop + 2 * reach]].T.copy())
            output = encoded.T @ self._output + self._output_bias
            tags[block] = output[:, : len(self._tags)].argmax(axis=1)
            vectors[block] = output[:, len(self._tags) :]
        return tags[places], vectors[places]

    def _convolve(self, x: NDArray[np.float32]) -> NDArray[np.float32]:
        """Residual maxout layers over three words. A word is a column; each layer trims two."""
        width = len(x)
        mean = np.full(width, 1 / width, np.float32)
        for weights, gain, bias in self._layers:
            centre = x[:, 1:-1]
            window = np.concatenate([x[:, :-2], centre, x[:, 2:], np.ones_like(centre[:1])])
            x = (weights @ window).reshape(-1, *centre.shape).max(axis=0)
            x -= mean @ x
            x /= np.sqrt(mean @ (x * x) + 1e-8)
            x *= gain
            x += bias
            x += centre
        return x


def _named(model: Any, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _maxout(layer: Any) -> NDArray[np.float32]:
    """A maxout layer as one matrix: piece after piece, with the bias as the last column."""
    weights = np.dstack([layer.get_param("W"), layer.get_param("b")])
    return np.concatenate(list(weights.transpose(1, 0, 2)))


def _lanes(words: pl.DataFrame) -> NDArray[np.int64]:
    """The rows at which the stretches start that are parsed side by side."""
    full_stop = (pl.col("form") == ".") & pl.col("space")
    boundary = full_stop.shift() & pl.col("form").str.contains(r"^\p{Lu}")
    stretch = pl.int_range(pl.len()).over("passage") // _LANE
    first = boundary & (boundary.cum_sum().over("passage", stretch) == 1) & (stretch > 0)
    starts = words.select(pl.col("passage").is_first_distinct() | first).to_series()
    return starts.arg_true().to_numpy().astype(np.int64)
