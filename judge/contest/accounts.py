"""Creates accounts: the jury's, those in the file of teams, and those of people who join."""

import hmac
import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.contest import passwords
from judge.contest.contest import Contest
from judge.contest.errors import Ground, RefusedError
from judge.contest.logins import Logins
from judge.contest.passwords import GeneratedPasswords
from judge.contest.rate_limit import RateLimit
from judge.contest.records import JURY, Account
from judge.contest.teams_file import ListedTeam
from judge.model.errors import UsageError
from judge.model.names import folded

_LONGEST_NAME = 60
_LONGEST_USERNAME_STEM = 24
_MOST_TEAMS = 2000
_JOINS_PER_MINUTE = 200  # for one address, behind which a whole school may sit
_WRONG_CODES_PER_MINUTE = 20
_HASHING_THREADS = 2


class Credentials(NamedTuple):
    """An account with its password."""

    account: Account
    password: str | None
    """None if the server no longer knows it."""


class Accounts:
    """The accounts of one contest."""

    def __init__(self, contest: Contest, logins: Logins, folder: Path) -> None:
        self._contest = contest
        self._logins = logins
        self._generated = GeneratedPasswords(folder)
        self._listed_passwords: dict[str, str] = {}
        self._joins = RateLimit(_JOINS_PER_MINUTE, "registration")
        self._wrong_codes = RateLimit(_WRONG_CODES_PER_MINUTE, "wrong code")

    def set_up_jury(self, stated_password: str | None) -> str:
        """Returns the jury's password: the stated one, the one generated before, or a new one."""
        password = stated_password or self._generated.read().get(JURY) or passwords.new_password()
        self._generated.update({JURY: None if stated_password else password})
        jury = self._contest.accounts.get(JURY)
        if jury is None or not passwords.is_right(password, jury.password_hash):
            self._store(Account(JURY, "Jury", passwords.hash_of(password)))
        return password

    def set_up_teams(self, teams: Sequence[ListedTeam]) -> None:
        """Brings the accounts into line with the file of teams."""
        contest = self._contest
        self._listed_passwords = {team.username: team.password for team in teams}
        # One slow hash of the whole list spares a restart the slow hash of each password.
        listing = repr([tuple(team) for team in teams])
        last_listing = contest.database.note("teams")
        if last_listing and passwords.is_right(listing, last_listing):
            return
        self._refuse_clashes(teams)
        with ThreadPoolExecutor(_HASHING_THREADS) as threads:
            listed = list(threads.map(self._listed_account, teams))
        removed = [
            account._replace(is_active=False)
            for account in contest.teams()
            if account.listed_hash is not None and account.username not in self._listed_passwords
        ]
        generated = {account.username: password for account, password in listed if password}
        self._generated.update({**self._replaced_passwords(listed), **generated})
        self._store(*(account for account, _ in listed), *removed)
        contest.database.put_note("teams", passwords.hash_of(listing))

    def _refuse_clashes(self, teams: Sequence[ListedTeam]) -> None:
        """Keeps a listed team from taking over the submissions of one that joined by itself."""
        joined = {
            account.username.casefold()
            for account in self._contest.teams()
            if account.listed_hash is None
        }
        for team in teams:
            if team.username.casefold() in joined:
                trouble = f"the user name '{team.username}' belongs to a team that has joined"
                raise UsageError(trouble, "Choose another.", self._contest.settings.teams_file)

    def _listed_account(self, team: ListedTeam) -> Credentials:
        """Returns a listed team's account, with its password if that has just been generated."""
        old = self._contest.accounts.get(team.username)
        if old and _has_same_listed_password(old, team):
            return Credentials(old._replace(name=team.name, is_active=True), None)
        password = team.password or passwords.new_password()
        password_hash = passwords.hash_of(password)
        if team.password:
            return Credentials(
                Account(team.username, team.name, password_hash, password_hash), None
            )
        return Credentials(Account(team.username, team.name, password_hash, ""), password)

    def _replaced_passwords(self, listed: Sequence[Credentials]) -> dict[str, None]:
        """Returns, as changes, the generated passwords that the file's own have replaced."""
        return {each.username: None for each, _ in listed if each.password_hash == each.listed_hash}

    def join(self, name: str, code: str, address: str) -> Credentials:
        """Registers a new team, with a generated password. Raises RefusedError."""
        if self._contest.decisions.finalized:
            raise RefusedError("The results are final, so no team can join.", Ground.FORBIDDEN)
        self._check_code(code, address)
        self._joins.check(address)
        name = " ".join(name.split())
        self._check_name(name)
        password = passwords.new_password()
        password_hash = passwords.hash_of(password)
        with self._contest.lock:
            self._check_name(name)  # somebody may have taken it during the hashing
            account = Account(self._free_username(name), name, password_hash)
            self._generated.update({account.username: password})
            self._store(account)
        self._joins.record(address)
        return Credentials(account, password)

    def _check_code(self, code: str, address: str) -> None:
        settings = self._contest.settings
        if not settings.lets_people_join:
            raise RefusedError("Only the listed teams take part.", Ground.FORBIDDEN)
        if not settings.join_code:
            return
        self._wrong_codes.check(address)
        if not hmac.compare_digest(folded(code).encode(), folded(settings.join_code).encode()):
            self._wrong_codes.record(address)
            raise RefusedError("That is not the contest's code.", Ground.FORBIDDEN)

    def _check_name(self, name: str) -> None:
        if not name or len(name) > _LONGEST_NAME or not name.isprintable():
            raise RefusedError(f"Give a name of 1 to {_LONGEST_NAME} visible characters.")
        accounts = list(self._contest.accounts.values())
        if any(folded(account.name) == folded(name) for account in accounts):
            raise RefusedError("That name is taken. If it is yours, log in.")
        if len(accounts) > _MOST_TEAMS:
            raise RefusedError("The contest is full.", Ground.FORBIDDEN)

    def _free_username(self, name: str) -> str:
        """Returns `zoe-li` for `Zoé Li`, or `zoe-li-2` if that is taken."""
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_USERNAME_STEM] or "team"
        taken = {username.casefold() for username in self._contest.accounts}
        if stem not in taken:
            return stem
        return next(each for each in (f"{stem}-{n}" for n in count(2)) if each not in taken)

    def reset_password(self, username: str) -> Credentials:
        """Gives a team a new password, and logs it out everywhere. Raises RefusedError."""
        account = self._contest.accounts.get(username)
        if account is None or account.is_jury:
            raise RefusedError("There is no such team.", Ground.NOT_FOUND)
        password = passwords.new_password()
        account = account._replace(password_hash=passwords.hash_of(password))
        with self._contest.lock:
            self._store(account)
            self._generated.update({username: password})
        return Credentials(account, password)

    def slips(self) -> list[Credentials]:
        """Returns every team with its password, as far as that is known."""
        generated = self._generated.read()
        slips = []
        for team in self._contest.teams():
            if team.password_hash == team.listed_hash:
                slips.append(Credentials(team, self._listed_passwords.get(team.username)))
            else:
                slips.append(Credentials(team, generated.get(team.username)))
        return slips

    def _store(self, *accounts: Account) -> None:
        """Stores accounts, and ends the logins of those whose password has changed."""
        for account in accounts:
            old = self._contest.accounts.get(account.username)
            if old and old.password_hash != account.password_hash:
                self._logins.end_all_of(account.username)
        self._contest.put_accounts(*accounts)


def _has_same_listed_password(account: Account, team: ListedTeam) -> bool:
    if not account.listed_hash:
        return not team.password
    return passwords.is_right(team.password, account.listed_hash)
