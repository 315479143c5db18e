"""A verifier of a shift, written from docs/shift-evidence.md alone.

It imports nothing of ours but the verifier of a round. It does all but play the games by their
rules, and reckons the wins in a way of its own.
"""

import json
from base64 import b64decode
from collections import Counter, defaultdict
from hashlib import sha256

from cryptography.exceptions import InvalidSignature

from tests.casino.oversight.evidence import stranger as of_a_round

HOUSE = ("float", "drop", "boxes", "vault", "transfers_out", "over_and_short")
MAKING = ("shoe.prepared", "shoe.shuffled", "shoe.cut", "shoe.opened", "cards.burnt")
ENDINGS = ("round.settled", "round.voided")
OF_A_ROUND = {
    *("round.started", "round.corrected", "card.taken_back", "answer.taken_back", *ENDINGS),
    *("card.dealt", "card.named", "card.peeked", "card.moved", "cards.shown", "answer.given"),
    *("stake.placed", "stake.settled", "chips.paid", "bank.passed", "winner.declared"),
    *("hands.cleared", "stake.returned"),
}


def accepts(lines, key):
    try:
        check(lines, key)
    except (AssertionError, InvalidSignature, LookupError, TypeError, ValueError):
        return False
    return True


def check(lines, key):
    """Gives the number of rounds, and the roles that have signed."""
    header, *rest, last = map(json.loads, lines)
    assert (header["format"], header["key"]) == ("casino-shift-v1", key)
    shift, streams = header["shift"], {}
    for section in header["sections"]:
        count = section["last"] - section["first"] + 1
        streams[section["stream"]], rest = chain(header, section, rest[:count]), rest[count:]
    assert rest == []
    of_a_round.witnesses(header, max(s["seal"]["index"] for s in header["sections"] if s["seal"]))

    reports = [line["event"] for line in streams["reports"]]
    about = [event for event in reports if event["data"].get("shift") == shift]
    [stored] = [event["data"] for event in about if event["type"] == "reports.stored"]
    assert sha256(last["report"].encode()).hexdigest() == stored["files"]["bank.json"]
    check_ranges(header, streams, stored.get("streams", {}))

    books, rounds = defaultdict(Counter), 0
    for stream, its_lines in streams.items():
        enter(books, stream, [line["event"] for line in its_lines], shift)
        if stream.startswith("table-"):
            rounds += check_rounds(books[int(stream[6:])], its_lines, shift)
    report = json.loads(last["report"])
    for row in report["rows"]:
        assert "streams" in stored or f"table-{row['table']}" in streams
        book = books.pop(row["table"])
        book["count_win"] = book["ledger_win"] + book["over_short"]
        assert {column: row[column] for column in book} == book
    assert books.pop("cage")["net_cash"] == report["cage"]["totals"]["net_cash"]
    assert not any(amount for book in books.values() for amount in book.values())
    return rounds, [e["data"]["role"] for e in about if e["type"] == "reports.signed"]


def chain(header, section, lines):
    hash = section["previous"]
    for seq, line in zip(range(section["first"], section["last"] + 1), lines, strict=True):
        event = line["event"]
        hash = of_a_round.chained(hash, event)
        assert (event["stream"], event["seq"], line["hash"]) == (section["stream"], seq, hash)
        if "seed" in line:
            of_a_round.opened(line["seed"], event)
    if seal := section["seal"]:
        size, root = of_a_round.signed_checkpoint(header["checkpoint"], header["key"])
        leaf = sha256(f"\0{section['stream']} {section['last']} {hash}".encode()).digest()
        path = [b64decode(each, validate=True) for each in seal["path"]]
        assert of_a_round.root_from(leaf, seal["index"], size, path) == root
    return lines


def check_ranges(header, streams, ranges):
    assert not ranges or ranges.keys() == streams.keys()
    assert header["sections"][0]["seal"]
    for section in header["sections"]:
        assert section["seal"] or ranges[section["stream"]]["last"] == section["last"]
    for stream, due in ranges.items():
        hashes = {line["event"]["seq"]: line["hash"] for line in streams[stream]}
        assert due["first"] in hashes
        assert hashes[due["last"]] == due["hash"]


def enter(books, stream, events, shift):
    for event in events:
        box = event["data"].get("count", event["data"]) if stream == "count_room" else {}
        if box.get("falls_in", event["shift"]) != shift:
            continue
        gains = Counter()
        for posting in event.get("postings", ()):
            gains[posting["from"]] -= posting["amount"]
            gains[posting["to"]] += posting["amount"]
        if stream == "cage":
            books["cage"]["net_cash"] -= gains["outside"]
        elif gains:
            book = books[box["table"] if box else int(stream[6:])]
            book["ledger_win"] += sum(gains[account] for account in HOUSE)
            book["over_short"] -= gains["over_and_short"]


def check_rounds(book, lines, shift):
    shoes, seeds, rounds = defaultdict(list), {}, defaultdict(list)
    due = None
    for line in lines:
        event, data = line["event"], line["event"]["data"]
        if event["type"] in MAKING:
            shoes[data["shoe"]].append(event)
            seeds.setdefault(data["shoe"], line.get("seed"))
        elif event["type"] == "shoe.retired" and data["seed"] and data["shoe"] in seeds:
            assert seeds[data["shoe"]]
        elif event["type"] in OF_A_ROUND and event["shift"] == shift:
            rounds[data["round"]].append(event)
        if event["type"] == "numbers.skipped" and due:
            due += data["count"]
        elif event["type"] == "round.started":
            assert due in (None, data["round"])
            due = data["round"] + 1
    for events in rounds.values():
        shoe, last = events[0]["data"]["shoe"], events[-1]
        of_a_round.check_hand({"shoe": shoes[shoe], "events": events, "seed": seeds[shoe]})
        book["rounds"] += last["type"] == "round.settled"
        book["wagered"] += sum(sum(spots.values()) for spots in last["data"]["stakes"].values())
    return len(rounds)
