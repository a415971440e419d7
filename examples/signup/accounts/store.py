"""Where accounts are kept."""

import sqlite3


def connect(path=":memory:"):
    """Open the database, and create its table if need be."""
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE IF NOT EXISTS users (email TEXT PRIMARY KEY, password TEXT NOT NULL)")
    return db


def add_user(db, email, password_hash):
    """Store one account."""
    db.execute("INSERT INTO users VALUES (?, ?)", (email, password_hash))


def password_hash_of(db, email):
    """Return what is stored for an account's password, or None."""
    row = db.execute("SELECT password FROM users WHERE email = ?", (email,)).fetchone()
    return row[0] if row else None
