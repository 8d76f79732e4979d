def read(path):
    """Yield the lines of a native log, as dicts."""
    for line in path.read_text().splitlines():
        sender, text = line.split("|", 1)
        yield {"type": "message", "from": sender, "text": text}


def recognises(path):
    return path.suffix == ".pipes"
