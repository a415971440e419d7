"""A support page with a flaw that was put here on purpose, for `lingflow check` to find."""

from flask import Flask, request

from accounts import store

app = Flask(__name__)


@app.get("/search")
def search_users():
    """List the accounts in a domain."""
    domain = request.args["domain"]
    db = store.connect("accounts.db")
    rows = db.execute(f"SELECT email FROM users WHERE email LIKE '%@{domain}'")
    return {"users": [email for (email,) in rows]}
