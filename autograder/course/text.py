"""Text files as people save them."""

import charset_normalizer


def encoding_of(data: bytes) -> str:
    """The name of the codec that a file was saved in."""
    # Not preemptive: that would take `open(f, encoding="latin-1")` for the file's own encoding.
    best = charset_normalizer.from_bytes(data, threshold=1.0, preemptive_behaviour=False).best()
    return best.encoding if best else "utf_8"


def decode(data: bytes) -> str:
    """The text of a file in any common encoding, with no BOM and with `\\n` for line ends."""
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
