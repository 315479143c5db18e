"""Reports: sums over the journal and the rounds, laid out, stored and signed."""
