"""The Merkle tree of RFC 9162, section 2.1. Nothing here stores anything or needs Django."""

from collections.abc import Iterable, Sequence
from functools import reduce
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256(b"").digest()

Span = range  # of leaves, all under one node


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def join(peaks: Sequence[bytes]) -> bytes:
    """The hash over perfect subtrees that lie side by side, the largest first."""
    if not peaks:
        return EMPTY_ROOT
    return reduce(lambda right, left: node_hash(left, right), reversed(peaks))


class Frontier:
    """All that must be kept of a tree to add to it: one hash for each set bit of its size."""

    def __init__(self, size: int = 0, peaks: Iterable[bytes] = ()) -> None:
        self.size = size
        self.peaks = list(peaks)

    def append(self, leaf: bytes) -> list[bytes]:
        """Gives the perfect subtrees that end at this leaf, by height. The first is the leaf."""
        completed = [leaf]
        while self.size >> (len(completed) - 1) & 1:
            completed.append(node_hash(self.peaks.pop(), completed[-1]))
        self.peaks.append(completed[-1])
        self.size += 1
        return completed

    @property
    def root(self) -> bytes:
        return join(self.peaks)


def perfect_subtrees(span: Span) -> list[tuple[int, int]]:
    """What to `join` for a span's hash: the last leaf and the height of each subtree."""
    subtrees, start = [], span.start
    while start < span.stop:
        height = (span.stop - start).bit_length() - 1
        start += 1 << height
        subtrees.append((start - 1, height))
    return subtrees


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The spans whose hashes prove a leaf, from its neighbour up to the root's other child."""
    spans, within = [], range(size)
    while within.stop - within.start > 1:
        left, right = _halves(within)
        within, other = (left, right) if index in left else (right, left)
        spans.append(other)
    return spans[::-1]


def consistency_spans(old: int, new: int) -> list[Span]:
    """The spans whose hashes prove that a tree grew from a smaller one that was not empty."""
    spans, within = [], range(new)
    while within.stop != old:
        left, right = _halves(within)
        within, other = (left, right) if old <= left.stop else (right, left)
        spans.append(other)
    if within.start:  # otherwise it is the old root, which the verifier has
        spans.append(within)
    return spans[::-1]


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    if not (0 <= index < size and _are_hashes(leaf, *proof)):
        return False
    spans = inclusion_spans(index, size)
    if len(spans) != len(proof):
        return False
    for span, other in zip(spans, proof, strict=True):
        leaf = node_hash(other, leaf) if span.start < index else node_hash(leaf, other)
    return leaf == root


def is_consistent(
    old: int, old_root: bytes, new: int, new_root: bytes, proof: Sequence[bytes]
) -> bool:
    if not (0 < old <= new and _are_hashes(*proof)):
        return False
    spans = consistency_spans(old, new)
    if len(spans) != len(proof):
        return False
    before = after = old_root
    for span, other in zip(spans, proof, strict=True):
        if span.stop == old:
            before = after = other
        elif span.stop < old:
            before, after = node_hash(other, before), node_hash(other, after)
        else:
            after = node_hash(after, other)
    return (before, after) == (old_root, new_root)


def _halves(span: Span) -> tuple[Span, Span]:
    middle = span.start + (1 << (span.stop - span.start - 1).bit_length() - 1)
    return range(span.start, middle), range(middle, span.stop)


def _are_hashes(*hashes: bytes) -> bool:
    return all(len(each) == HASH_BYTES for each in hashes)
