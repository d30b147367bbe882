"""The digest that names builds and notices changes in sources."""

# This is hashlib's own BLAKE2. Importing hashlib would also load OpenSSL, which adds 3 MiB and
# some milliseconds to every command.
from _blake2 import blake2b

_DIGEST_BYTES = 16


def digest_of(value: object) -> str:
    """Returns 32 hexadecimal digits for some bytes, or for any other value's `repr`."""
    content = value if isinstance(value, bytes) else ascii(value).encode()
    return blake2b(content, digest_size=_DIGEST_BYTES).hexdigest()
