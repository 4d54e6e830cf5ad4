"""Greedy arc-eager parsing with spaCy's moves, for many stretches of text in step."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_LANES = 512  # stretches that take their next move together
SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)


class ArcEager:
    """The weights and moves of a trained spaCy parser."""

    def __init__(self, parser: Any) -> None:
        lower, upper = parser.model.get_ref("lower"), parser.model.get_ref("upper")
        # The vector of "no word here" is a further input, which selects spaCy's padding weights.
        inputs = np.concatenate([lower.get_param("W"), lower.get_param("pad")[0][..., None]], 3)
        self._lower = inputs.transpose(0, 3, 2, 1).reshape(-1, lower.get_param("b").size).copy()
        self._lower_bias = lower.get_param("b").T.ravel()
        self._upper = upper.get_param("W").T.copy()
        names: list[str] = parser.move_names
        self._moves = np.array(["SDLRB".index(name[0]) for name in names])
        self._labels = [name[2:] for name in names] + ["ROOT"]
        # The bias of each action, for each combination of allowed moves.
        allowed = (np.arange(32)[:, None] >> self._moves) & 1
        bias = upper.get_param("b").copy()
        bias[list(parser.model.attrs["unseen_classes"])] = -1e9
        self._bias = np.where(allowed, bias, -np.inf).astype(np.float32)

    def parse(
        self, vectors: NDArray[Any], starts: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], pl.Series]:
        """The row of each word's head (a root's own) and its label."""
        size, width = vectors.shape
        table = np.zeros((size + 1, width + 1), vectors.dtype)
        table[:size, :width] = vectors
        table[size, width] = 1
        state = _State(size, starts)
        by_length = starts[np.argsort(np.diff(starts, append=size), kind="stable")]
        for first in range(0, len(starts), _LANES):
            self._run(state, table, by_length[first : first + _LANES])
        rows = np.arange(size)
        roots = state.head[:size] == state.none
        heads = np.where(roots, rows, state.head[:size])
        labels = pl.Series(self._labels)[np.where(roots, len(self._moves), state.action[:size])]
        return _deprojectivise(heads, labels)

    def _run(self, state: "_State", table: NDArray[Any], starts: NDArray[np.int64]) -> None:
        top, front = np.full_like(starts, state.none), starts
        lower, upper = (w.astype(table.dtype, copy=False) for w in (self._lower, self._upper))
        while len(top):
            context, allowed = state.look(top, front)
            pieces = table.take(context, axis=0).reshape(len(top), -1) @ lower
            pieces += self._lower_bias
            half = pieces.shape[1] // 2
            scores = np.maximum(pieces[:, :half], pieces[:, half:]) @ upper
            scores += self._bias.take(allowed, axis=0)
            action = scores.argmax(axis=1)
            top, front = state.advance(top, front, self._moves[action], action)


class _State:
    """Stacks and buffers as linked lists over all words; `top` and `front` are their ends."""

    def __init__(self, size: int, starts: NDArray[np.int64]) -> None:
        self.none = size
        self.following = np.minimum(np.arange(1, size + 2), size)
        self.following[starts[1:] - 1] = size
        self.below, self.head, self.left, self.right, self.earlier_right = np.full(
            (5, size + 1), size
        )
        self.action = np.zeros(size + 1, np.intp)
        self.opens_sentence, self.unshifted = np.zeros((2, size + 1), bool)

    def look(self, top: NDArray[Any], front: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The eight words that the network sees, and the allowed moves as bits."""
        second, under = self.following[front], self.below[top]
        children = self.left[front], self.left[top], self.right[top]
        context = np.stack([front, second, top, under, self.below[under], *children], axis=1)
        stacked, two_left = top != self.none, second != self.none
        arc = stacked & ~self.opens_sentence[front]
        allowed = (
            (~stacked | (arc & two_left & ~self.unshifted[front])) << SHIFT
            | stacked << REDUCE
            | arc * (1 << LEFT | 1 << RIGHT)
            | (two_left & (second == front + 1) & ~self.opens_sentence[second]) << BREAK
        )
        return context, allowed

    def advance(
        self, top: NDArray[Any], front: NDArray[Any], move: NDArray[Any], action: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Make each stretch's move. Returns the new ends of the stretches that go on."""
        under, second = self.below[top], self.following[front]
        left, right, reduce = move == LEFT, move == RIGHT, move == REDUCE

        child, parent = top[left], front[left]
        self.right[self.head[child]] = self.earlier_right[child]  # undoes an arc to the child
        self.head[child], self.action[child], self.left[parent] = parent, action[left], child
        self.unshifted[parent] = False

        child, parent = front[right], top[right]
        self.earlier_right[child] = self.right[parent]
        self.head[child], self.action[child], self.right[parent] = parent, action[right], child

        self.opens_sentence[second[move == BREAK]] = True
        push = right | (move == SHIFT)
        self.below[front[push]] = top[push]
        new_top = np.where(push, front, np.where(move == BREAK, top, under))
        new_front = np.where(push, second, front)

        back = reduce & (self.head[top] == self.none) & (under != self.none)
        self._unshift(back, top, new_front)
        # With an empty buffer, all that can happen is to reduce.
        while (ended := np.flatnonzero((new_front == self.none) & (new_top != self.none))).size:
            word = new_top.copy()
            new_top[ended] = self.below[word[ended]]
            loose = (self.head[word[ended]] == self.none) & (new_top[ended] != self.none)
            self._unshift(ended[loose], word, new_front)
        going = new_front != self.none
        return new_top[going], new_front[going]

    def _unshift(self, which: NDArray[Any], word: NDArray[Any], front: NDArray[Any]) -> None:
        """Put words that left the stack with no head back at the front of their buffers."""
        self.unshifted[word[which]] = True
        self.following[word[which]] = front[which]
        front[which] = word[which]


def _deprojectivise(
    heads: NDArray[np.int64], labels: pl.Series
) -> tuple[NDArray[np.int64], pl.Series]:
    """Lower an arc labelled `X||Y` to the nearest Y under its head (Nivre & Nilsson 2005)."""
    parts = labels.str.split_exact("||", 1).struct.unnest()
    plain, wanted = parts.to_series(0), parts.to_series(1)
    order = np.argsort(heads, kind="stable")
    bounds = np.searchsorted(heads[order], np.arange(len(heads) + 1))
    lowered = heads.copy()
    for word in wanted.is_not_null().arg_true():
        queue = [int(heads[word])]
        for node in queue:
            children = order[bounds[node] : bounds[node + 1]].tolist()
            children = [child for child in children if child not in (word, node)]
            match = next((child for child in children if labels[child] == wanted[word]), None)
            if match is not None:
                lowered[word] = match
                break
            queue += children
    return lowered, plain
