"""The files beside the notes that search does not read."""

import posixpath
from collections import Counter

from knight.workspace.listing import Scanner, every_file
from knight.workspace.location import Workspace

_KINDS = {
    "PDF": "pdf",
    "document": "doc docx odt rtf pages epub xls xlsx ods numbers ppt pptx odp key canvas",
    "image": "png jpg jpeg gif webp svg heic bmp tif tiff avif",
    "recording": "mp3 m4a wav ogg opus flac mp4 mov mkv webm",
}
_KIND_OF = {f".{ending}": kind for kind, endings in _KINDS.items() for ending in endings.split()}


def count_attachments(workspace: Workspace) -> dict[str, int]:
    """How many there are of each kind, less those that the user's ignore files leave out."""
    scanner, counts = Scanner(workspace), Counter[str]()
    for prefix in scanner.roots:
        for path, _ in every_file(scanner.file_of(prefix)):
            kind = _KIND_OF.get(posixpath.splitext(path)[1].lower())
            if kind and not scanner.is_ignored(prefix + path):
                counts[kind] += 1
    return {kind: counts[kind] for kind in _KINDS if counts[kind]}
