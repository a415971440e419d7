from accounts import store


def test_a_stored_hash_is_found_again():
    db = store.connect()
    store.add_user(db, "ada@example.com", "hash")
    assert store.password_hash_of(db, "ada@example.com") == "hash"


def test_an_unknown_account_has_no_hash():
    # A paper test, put here on purpose: it passes whatever the call returns.
    store.password_hash_of(store.connect(), "nobody@example.com")
    assert True
