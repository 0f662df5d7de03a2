"""Which files a problem may read."""

from __future__ import annotations

from pathlib import Path

from symprob.terms.errors import InputError


def located(name: str, folder: Path) -> Path:
    """The file that a problem means by this name, which may be written as on Windows."""
    return (folder / name.replace("\\", "/")).resolve()


def permitted(name: str, folder: Path | None, most_bytes: int) -> Path:
    """The file, if it lies beneath the problem's folder or the working directory once links are followed."""
    if folder is None:
        raise InputError(f'no file is read unless a folder is given. Pass `folder=` to let the problem read "{name}"')
    try:
        path = located(name, folder)
        if not any(path.is_relative_to(root.resolve()) for root in (folder, Path.cwd())):
            raise InputError(f'"{name}" lies outside the problem\'s folder and the working directory. Copy it there')
        if not path.is_file():
            raise InputError(f'there is no file "{name}". Its path is taken from the folder of the problem')
        if path.stat().st_size > most_bytes:
            raise InputError(f'"{name}" is larger than the limit of {most_bytes // 10**6} MB')
    except (OSError, RuntimeError) as fault:
        raise unreadable(name, fault) from None
    return path


def unreadable(name: str, fault: Exception) -> InputError:
    if isinstance(fault, UnicodeError):
        return InputError(f'"{name}" is not UTF-8 text. Save it with the encoding UTF-8')
    return InputError(f'"{name}" cannot be read: {getattr(fault, "strerror", None) or fault}')
