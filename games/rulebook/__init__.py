"""One module a game, each to be read beside its page of docs/games.md."""
