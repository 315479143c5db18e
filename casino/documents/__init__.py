"""One model of a tabular document, and its writers: CSV, XLSX and PDF."""
