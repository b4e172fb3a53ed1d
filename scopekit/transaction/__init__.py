"""The only code that writes source: all files or none, revertible, and recovered after a crash."""

import os

FOLDER = os.path.join(".design", "transactions")


def recover(root: str) -> None:
    """`store.recover` for the start of every command: with nothing to recover, it costs one `stat` and no import."""
    if os.path.exists(os.path.join(root, FOLDER, "pending.jsonl")):
        from scopekit.transaction import store

        store.recover(root)
