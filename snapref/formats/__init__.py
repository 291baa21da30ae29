"""Reading and writing the files that users keep: logs, tables, learned decks and pictures."""
