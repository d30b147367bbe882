"""Makes, hashes and checks passwords."""

import csv
import hashlib
import hmac
import secrets
import threading
from pathlib import Path

from judge.files import write_file

PASSWORDS_FILE = "generated-passwords.csv"

_COST, _BLOCK_SIZE, _PARALLELISM = 2**14, 8, 1  # 16 MiB and about 50 ms for each hash
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_GROUPS, _GROUP_LENGTH = 3, 4


def new_password() -> str:
    """Returns a password such as `k7mq-x2fd-9hwa`, which has 59 random bits."""
    groups = (
        "".join(secrets.choice(_UNMISTAKABLE) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS)
    )
    return "-".join(groups)


def hash_of(password: str) -> str:
    """Returns a salted scrypt hash, as a text that holds its parameters."""
    return _hashed(password, _COST, _BLOCK_SIZE, _PARALLELISM, secrets.token_hex(16))


def is_right(password: str, stored_hash: str) -> bool:
    _, cost, block_size, parallelism, salt, _ = stored_hash.split("$")
    again = _hashed(password, int(cost), int(block_size), int(parallelism), salt)
    return hmac.compare_digest(again, stored_hash)


def _hashed(password: str, cost: int, block_size: int, parallelism: int, salt: str) -> str:
    secret = password.encode(errors="backslashreplace")
    key = hashlib.scrypt(secret, salt=salt.encode(), n=cost, r=block_size, p=parallelism, dklen=32)
    return f"scrypt${cost}${block_size}${parallelism}${salt}${key.hex()}"


class GeneratedPasswords:
    """The file of the passwords that the server made up, from which the slips are printed.

    The database holds only hashes, so the jury may delete this file once it has the slips.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / PASSWORDS_FILE
        self._lock = threading.Lock()

    def read(self) -> dict[str, str]:
        """Returns the passwords by user name."""
        try:
            lines = self.path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        except FileNotFoundError:
            return {}
        return {row[0]: row[1] for row in csv.reader(lines[1:]) if len(row) == 2}

    def update(self, changes: dict[str, str | None]) -> None:
        """Adds or replaces passwords. None removes one."""
        with self._lock:
            old = self.read()
            new = {name: password for name, password in (old | changes).items() if password}
            if new == old:
                return
            # Neither a user name nor a generated password ever needs quotes.
            lines = ["username,password", *(f"{name},{password}" for name, password in new.items())]
            self.path.touch(mode=0o600)
            write_file(self.path, "\n".join([*lines, ""]).encode())
