"""Text files as people save them."""

import charset_normalizer


def decode(data: bytes) -> str:
    """The text of a file in any common encoding, with no BOM and with `\\n` for line ends."""
    text = str(charset_normalizer.from_bytes(data, threshold=1.0).best() or "")
    return text.replace("\r\n", "\n").replace("\r", "\n")
