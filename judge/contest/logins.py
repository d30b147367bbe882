"""Tells who is asking: by a user name and a password, or by the token of an earlier login."""

import hashlib
import hmac
import secrets

from judge.contest import passwords
from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.rate_limit import RateLimit
from judge.contest.records import Account, Login

LOGIN_LIFE_S = 30 * 86400

_MOST_LOGINS_PER_ACCOUNT = 20
# The limits are for each address, so that a stranger cannot lock a team out from elsewhere.
_FAILURES_PER_ACCOUNT = 10
_FAILURES_PER_ADDRESS = 100
_LONGEST_USERNAME = 40


def new_token() -> str:
    return secrets.token_urlsafe(32)


class Logins:
    """The logins of one contest. The database has only digests of their tokens."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._logins = {login.token_digest: login for login in contest.database.all(Login)}
        self._failures_of_account = RateLimit(_FAILURES_PER_ACCOUNT, "failed login")
        self._failures_of_address = RateLimit(_FAILURES_PER_ADDRESS, "failed login")
        self._decoy_hash = passwords.hash_of(new_token())
        self._key = secrets.token_bytes()
        self._proofs: dict[str, bytes] = {}
        """For each account, a quick digest of its right password. An API client sends that with
        every request, and scrypt is too slow for that."""

    def recall(self, username: str, password: str, address: str) -> Account | None:
        """Returns the account if this password has been checked before. It never takes long."""
        self._check_limits(username, address)
        account = self._account_named(username)
        if account is None:
            return None
        is_known = hmac.compare_digest(
            self._proofs.get(account.username, b""), self._proof(account, password)
        )
        return account if is_known else None

    def authenticate(self, username: str, password: str, address: str) -> Account:
        """Returns the account that has this password. Raises RefusedError."""
        if recalled := self.recall(username, password, address):
            return recalled
        account = self._account_named(username)
        # An unknown name takes as long as a wrong password.
        is_right = passwords.is_right(
            password, account.password_hash if account else self._decoy_hash
        )
        if account is None or not is_right:
            self._failures_of_account.record(_attempt_key(username, address))
            self._failures_of_address.record(address)
            raise RefusedError("The user name or the password is wrong.", Ground.UNKNOWN_USER)
        self._proofs[account.username] = self._proof(account, password)
        return account

    def begin(self, account: Account) -> str:
        """Logs a browser in, and returns the token for its cookie."""
        token = new_token()
        login = Login(_digest(token), account.username, now() + LOGIN_LIFE_S)
        with self._contest.lock:
            newest_first = sorted(self._logins_of(account.username), key=lambda old: -old.expires)
            self._end(newest_first[_MOST_LOGINS_PER_ACCOUNT - 1 :])
            self._contest.database.put(login)
            self._logins[login.token_digest] = login
        return token

    def account_of(self, token: str) -> Account | None:
        login = self._logins.get(_digest(token))
        if login is None or login.expires < now():
            return None
        account = self._contest.accounts[login.username]
        return account if account.is_active else None

    def end(self, token: str) -> None:
        with self._contest.lock:
            login = self._logins.get(_digest(token))
            self._end([login] if login else [])

    def end_all_of(self, username: str) -> None:
        with self._contest.lock:
            self._end(self._logins_of(username))

    def _logins_of(self, username: str) -> list[Login]:
        return [login for login in self._logins.values() if login.username == username]

    def _end(self, logins: list[Login]) -> None:
        if logins:
            self._contest.database.delete_logins(logins)
        for login in logins:
            del self._logins[login.token_digest]

    def _check_limits(self, username: str, address: str) -> None:
        self._failures_of_account.check(_attempt_key(username, address))
        self._failures_of_address.check(address)

    def _account_named(self, username: str) -> Account | None:
        """Finds an active account. Phones add capitals and spaces, so those do not matter."""
        account = self._contest.accounts.get(username)
        if account and account.is_active:
            return account
        wanted = username.strip().casefold()
        for account in list(self._contest.accounts.values()):
            if account.is_active and account.username.casefold() == wanted:
                return account
        return None

    def _proof(self, account: Account, password: str) -> bytes:
        return hmac.digest(self._key, ascii((account.password_hash, password)).encode(), "sha256")


def _attempt_key(username: str, address: str) -> tuple[str, str]:
    return username.strip().casefold()[:_LONGEST_USERNAME], address


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="backslashreplace")).hexdigest()
