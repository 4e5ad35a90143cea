"""Which files a report becomes. All are made in memory before any is written."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import msgspec

from reportgen.errors import InputError, OutputError, did_you_mean
from reportgen.files import refuse_to_replace, write_whole
from reportgen.progress import progress
from reportgen.results import Results
from reportgen.wording.vocabulary import listed

FILE_NAMES = {"html": "report.html", "pdf": "report.pdf", "json": "results.json", "paper": "paper"}
DEFAULT_FORMATS = ("html", "pdf", "json")
# Lists the paper kit's files, so that a later run can remove its leftovers and spare the user's own files.
KIT_LIST = ".kit"


def render_html(
    results: Results, *, summary: bool = False, page_size: str = "a4", templates: Path | None = None
) -> str:
    """The report as one self-contained page; with `summary`, page one alone."""
    from reportgen.rendering.document import Document

    return Document(results, summary=summary, page_size=page_size, templates=templates).html()


@progress("writing the report")
def save(
    results: Results,
    path: str | PathLike[str],
    *,
    formats: Sequence[str] | None = None,
    summary: bool = False,
    page_size: str = "a4",
    templates: Path | None = None,
    inputs: Sequence[Path] = (),
) -> list[Path]:
    """Write the report into the folder `path`, or as the one file NAME.html, NAME.pdf or NAME.json.

    Returns what was written, with the paper kit as its folder. Neither `inputs` nor a template is ever replaced.
    """
    targets = destinations(Path(path), formats)
    if results.plan and "paper" in targets:
        raise InputError("A plan has no paper kit, since it has no results. Choose from html, pdf and json.")
    data = msgspec.json.format(results.to_json(), indent=1) + b"\n"
    files = {targets["json"]: data} if "json" in targets else {}
    missing_library = None
    if "html" in targets or "pdf" in targets:
        from reportgen.rendering.document import Document
        from reportgen.rendering.pdf import PangoMissingError, write_pdf

        document = Document(results, summary=summary, page_size=page_size, templates=templates)
        if "html" in targets:
            files[targets["html"]] = document.html().encode()
        if "pdf" in targets:
            try:
                files[targets["pdf"]] = write_pdf(document, data)
            except PangoMissingError as error:
                missing_library = error
    leftovers: list[Path] = []
    if "paper" in targets:
        kit = _paper_kit(results, targets["paper"])
        leftovers = [file for file in _earlier_kit(targets["paper"]) if file not in kit]
        files |= kit
    refuse_to_replace([*inputs, *(Path(templates).rglob("*.html") if templates else ())], [*files, *leftovers])
    write_whole(files, remove=leftovers)
    if missing_library:
        pdf = targets.pop("pdf")
        written = f"Wrote {listed([str(target) for target in targets.values()])}, but the" if targets else "The"
        stale = f" {pdf} is from an earlier run, and is out of date." if pdf.exists() else ""
        raise OutputError(f"{written} PDF could not be made.{stale} {missing_library}") from missing_library
    return list(targets.values())


def destinations(path: Path, formats: Sequence[str] | None) -> dict[str, Path]:
    """Where each format goes. Raises InputError for a choice that cannot be followed."""
    chosen = None if formats is None else [name.strip().casefold() for name in formats]
    choices = f"Choose from {listed(list(FILE_NAMES))}."
    if chosen == []:
        raise InputError(f"No format was chosen. {choices}")
    for name in chosen or ():
        if name not in FILE_NAMES:
            raise InputError(f'"{name}" is not a format.{did_you_mean(name, FILE_NAMES)} {choices}')
    single = path.suffix.casefold().removeprefix(".")
    if single not in DEFAULT_FORMATS:
        return {name: path / FILE_NAMES[name] for name in chosen or DEFAULT_FORMATS}
    if chosen and set(chosen) != {single}:
        raise InputError(f"{path} is one {single} file, so it cannot hold {listed(chosen)}. Give a folder instead.")
    return {single: path}


@progress("writing the paper kit")
def _paper_kit(results: Results, folder: Path) -> dict[Path, bytes]:
    from reportgen.rendering.paper import paper_files

    kit = paper_files(results)
    listing = "".join(f"{name}\n" for name in sorted(kit)).encode()
    return {folder / name: content for name, content in {**kit, KIT_LIST: listing}.items()}


def _earlier_kit(folder: Path) -> list[Path]:
    listing = folder / KIT_LIST
    names = listing.read_text("utf-8", "replace").splitlines() if listing.is_file() else []
    return [file for file in folder.rglob("*") if file.relative_to(folder).as_posix() in names]
