import pytest

from ledger.notes import BadNote, Checkpoint, PublicKey, Signer, signed_by

OURS, THEIRS = Signer("casino-1", bytes(32)), Signer("witness", bytes(range(32)))
CHECKPOINT = Checkpoint("casino-1", 41, bytes(range(32)))
NOTE = OURS.sign(CHECKPOINT.text)


def test_a_checkpoint_and_its_key_come_back_from_their_text():
    assert Checkpoint.parse(NOTE) == CHECKPOINT
    assert signed_by(NOTE, [THEIRS.key, PublicKey.parse(str(OURS.key))]) == OURS.key


def test_the_key_of_the_go_checksum_database_has_its_published_id():
    key = PublicKey.parse("sum.golang.org+033de0ae+Ac4zctda0e5eza+HJyk9SxEdh+s3Ux18htTTAD8OuAn8")
    assert key.id.hex() == "033de0ae"


def test_a_witness_may_add_a_signature():
    both = NOTE + THEIRS.sign(CHECKPOINT.text).splitlines(keepends=True)[-1]
    assert signed_by(both, [OURS.key]) == OURS.key
    assert signed_by(both, [THEIRS.key]) == THEIRS.key
    with pytest.raises(BadNote, match="no trusted key"):
        signed_by(NOTE, [THEIRS.key])


def changed(text):
    for place, old in enumerate(text):
        for new in ("", "\n", "\ud800", chr(ord(old) ^ 1)):
            if new != old:
                yield text[:place] + new + text[place + 1 :]


def test_no_character_of_a_note_can_change():
    for note in changed(NOTE):
        with pytest.raises(BadNote):
            signed_by(note, [OURS.key])


def test_no_character_of_a_key_can_change():
    for key in changed(str(OURS.key)):
        with pytest.raises(BadNote):
            PublicKey.parse(key)


@pytest.mark.parametrize("size", ["041", "-1", "4.0", "٤", "9" * 19, ""])
def test_a_size_has_one_spelling(size):
    with pytest.raises(BadNote):
        Checkpoint.parse(OURS.sign(CHECKPOINT.text.replace("\n41\n", f"\n{size}\n")))
