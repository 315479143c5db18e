"""The tree against a slow reference that follows the RFC's recursive definitions."""

from hashlib import sha256

import pytest

from ledger import merkle

ENTRIES = [bytes([number]) * number for number in range(34)]
SIZES = range(1, len(ENTRIES) + 1)


def split(entries):
    half = 1
    while half * 2 < len(entries):
        half *= 2
    return entries[:half], entries[half:]


def root(entries):
    if len(entries) < 2:
        return sha256(b"".join(b"\0" + entry for entry in entries)).digest()
    left, right = split(entries)
    return sha256(b"\1" + root(left) + root(right)).digest()


def path(index, entries):
    if len(entries) == 1:
        return []
    left, right = split(entries)
    if index < len(left):
        return [*path(index, left), root(right)]
    return [*path(index - len(left), right), root(left)]


def growth(old, entries, whole=True):
    if old == len(entries):
        return [] if whole else [root(entries)]
    left, right = split(entries)
    if old <= len(left):
        return [*growth(old, left, whole), root(right)]
    return [*growth(old - len(left), right, False), root(left)]


def spoilt(proof):
    yield [*proof, bytes(32)]
    for place, each in enumerate(proof):
        yield proof[:place] + proof[place + 1 :]
        yield [*proof[:place], sha256(each).digest(), *proof[place + 1 :]]


@pytest.fixture(scope="module")
def hashes():
    """The hashes of spans, from nothing but what appending gave."""
    tree = merkle.Frontier()
    nodes = [tree.append(merkle.leaf_hash(entry)) for entry in ENTRIES]
    return lambda spans: [
        merkle.join([nodes[last][height] for last, height in merkle.perfect_subtrees(span)])
        for span in spans
    ]


def test_a_frontier_picked_up_at_any_size_has_the_root():
    tree = merkle.Frontier()
    for size, entry in enumerate(ENTRIES):
        assert tree.root == root(ENTRIES[:size])
        tree = merkle.Frontier(tree.size, tree.peaks)
        tree.append(merkle.leaf_hash(entry))


def test_only_the_reference_path_proves_inclusion(hashes):
    for size in SIZES:
        top = root(ENTRIES[:size])
        for index in range(size):
            leaf, proof = merkle.leaf_hash(ENTRIES[index]), path(index, ENTRIES[:size])
            assert hashes(merkle.inclusion_spans(index, size)) == proof
            places = [
                i for i in range(-1, size + 1) if merkle.is_included(leaf, i, size, proof, top)
            ]
            assert places == [index]
            assert not any(merkle.is_included(leaf, index, size, p, top) for p in spoilt(proof))


def test_only_the_reference_proof_proves_consistency(hashes):
    roots = {size: root(ENTRIES[:size]) for size in SIZES}
    for new in SIZES:
        for old in range(1, new + 1):
            proof, before, after = growth(old, ENTRIES[:new]), roots[old], roots[new]
            assert hashes(merkle.consistency_spans(old, new)) == proof
            assert merkle.is_consistent(old, before, new, after, proof)
            assert not merkle.is_consistent(old, bytes(32), new, after, proof)
            assert not merkle.is_consistent(old, before, new, bytes(32), proof)
            assert not any(merkle.is_consistent(old, before, new, after, p) for p in spoilt(proof))


@pytest.mark.parametrize(("old", "new"), [(0, 0), (0, 1), (2, 1)])
def test_sizes_out_of_order_prove_nothing(old, new):
    assert not merkle.is_consistent(old, bytes(32), new, bytes(32), [])


def test_a_proof_in_a_huge_log_reads_few_nodes():
    size = 2**50 - 1
    for spans in (merkle.inclusion_spans(12_345, size), merkle.consistency_spans(12_345, size)):
        assert sum(len(merkle.perfect_subtrees(span)) for span in spans) <= 100
