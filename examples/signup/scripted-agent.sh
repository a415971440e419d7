#!/bin/sh
# A SCRIPTED STAND-IN, NOT A MODEL. It ignores its prompt and plays back one fixed
# story, sign-up by e-mail and password, so that you can walk through a whole run
# without a key. Its first attempt at the code is insecure on purpose.
set -e

analyst() {
	mkdir -p specs
	cat >specs/signup.md <<'END'
---
kind: feature
---
# Sign up by e-mail and password

## Inputs
`accounts.signup.sign_up(db, email, password)` and `accounts.signup.check_password(db, email, password)`.

## Outputs
`sign_up` stores an account or raises `ValueError`. `check_password` returns `True` or `False`.

## Boundaries
A password has at least 8 characters. Confirming an address is out of scope.

## Dependencies
`accounts.store` and the standard library.

## Criteria
- AC-1 After signing up, the same password is accepted and any other is not.
- AC-2 What is stored does not hold the password.
- AC-3 [boundary] A password of 8 characters is taken, and one of 7 is refused.
- AC-4 [error] An address without "@", or one that is already taken, is refused.

## Open questions
- Are addresses case-sensitive? This spec assumes that they are.
END
}

tester() {
	cat >tests/test_signup.py <<'END'
import pytest

from accounts import store
from accounts.signup import check_password, sign_up

ADA = "ada@example.com"


@pytest.fixture
def db():
    return store.connect()


def test_only_the_same_password_is_accepted(db):
    """signup/AC-1"""
    sign_up(db, ADA, "correct horse")
    assert check_password(db, ADA, "correct horse") is True
    assert check_password(db, ADA, "wrong horse") is False
    assert check_password(db, "nobody@example.com", "correct horse") is False


def test_the_password_is_not_stored(db):
    """signup/AC-2"""
    sign_up(db, ADA, "correct horse")
    assert "correct horse" not in store.password_hash_of(db, ADA)


def test_a_password_has_eight_characters(db):
    """signup/AC-3"""
    with pytest.raises(ValueError, match="8 characters"):
        sign_up(db, ADA, "x" * 7)
    sign_up(db, ADA, "x" * 8)
    assert check_password(db, ADA, "x" * 8) is True


def test_a_bad_or_taken_address_is_refused(db):
    """signup/AC-4"""
    with pytest.raises(ValueError, match="not an e-mail address"):
        sign_up(db, "ada", "correct horse")
    sign_up(db, ADA, "correct horse")
    with pytest.raises(ValueError, match="taken"):
        sign_up(db, ADA, "another horse")
END
}

# module IMPORTS HASHING
module() {
	cat >accounts/signup.py <<END
"""Signing up by e-mail and password."""

$1

from accounts import store

MIN_LENGTH = 8


def sign_up(db, email, password):
    """Create an account, or raise ValueError."""
    if "@" not in email:
        raise ValueError("that is not an e-mail address")
    if len(password) < MIN_LENGTH:
        raise ValueError(f"a password has at least {MIN_LENGTH} characters")
    if store.password_hash_of(db, email) is not None:
        raise ValueError("that address is taken")
    store.add_user(db, email, _hash_password(password))


def check_password(db, email, password):
    """Tell whether this is the account's password."""
    stored = store.password_hash_of(db, email)
    return stored is not None and _matches(password, stored)


$2
END
}

coder() {
	if [ "$LINGFLOW_ATTEMPT" = 1 ]; then
		module 'import hashlib
import hmac' 'def _hash_password(password):
    return hashlib.sha256(password.encode()).hexdigest()


def _matches(password, stored):
    return hmac.compare_digest(_hash_password(password), stored)'
	else
		module 'import hashlib
import hmac
import os' 'def _hash_password(password, salt=None):
    salt = salt or os.urandom(16)
    key = hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5)
    return f"{salt.hex()}:{key.hex()}"


def _matches(password, stored):
    salt = bytes.fromhex(stored.partition(":")[0])
    return hmac.compare_digest(_hash_password(password, salt), stored)'
	fi
	printf '# Changelog\n\n- Users can sign up by e-mail and password.\n' >CHANGELOG.md
}

reviewer() {
	echo '{"scores": {"completeness": 10, "tests": 9, "quality": 8, "security": 8, "performance": 8}, "issues": []}'
}

"$LINGFLOW_ROLE"
