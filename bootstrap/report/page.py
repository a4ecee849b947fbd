"""Fill the templates from the stored run, and write the file."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bootstrap.audit import wording
from bootstrap.audit.quality import quality
from bootstrap.discovered import Discovered
from bootstrap.errors import BootstrapError
from bootstrap.report.overview import overview
from bootstrap.report.paper import paper
from bootstrap.report.tables import Limits, tables
from bootstrap.store import Store
from bootstrap.task.spec import Task

LIMITS = Limits()
_SCRIPTS = ("elements.js", "table.js", "source.js", "learned.js", "templates.js", "incidents.js")


def write_report(store: Store, task: Task, path: Path, title: str, limits: Limits = LIMITS) -> None:
    """Write the report of the latest run and the latest discovery to `path`, wholly or not at all."""
    with store.transaction():
        found = store.discovered()
        parts = {} if found and not store.run() else _run(store, task, limits)
    template = _environment().get_template("report.html" if parts else "unlearned.html")
    style = Markup(_asset("report.css"))
    _replace(path, template.render(title=title, style=style, discovery=found and _discovery(found), **parts))


def _discovery(found: Discovered) -> object:
    from bootstrap.report.discovery import discovery  # late, since only its map needs NumPy

    return discovery(found)


def _run(store: Store, task: Task, limits: Limits) -> dict[str, object]:
    """What the templates need to show the latest run."""
    findings, results = store.findings(), store.notable_results()
    judgments, measured, stale = store.judgments(), quality(store), store.stale(task)
    script = "\n".join(map(_asset, _SCRIPTS))
    return {
        "run": store.run(),
        "task": task,
        "findings": findings,
        "changes": store.changes(),
        "answers": len(judgments.answers),
        "overview": overview(task, findings, results),
        "tables": tables(task, findings, results, store.find, limits),
        "quality": measured,
        "wording": wording,
        "paper": paper(
            task, findings, results, store.dates(), judgments, measured.audit, "judgments" in stale
        ),
        "limits": limits,
        "script": Markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # `tojson` escapes <, > and &, so no text can close the script element that holds it.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["number"] = "{:,}".format
    return environment


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _replace(path: Path, page: str) -> None:
    """Unlike an output that the user names, a link here is replaced, not followed: the project may be another's."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(page, encoding="utf-8", errors="replace", newline="\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BootstrapError(
            f"Could not write {path}: {error.strerror}. Check the folder's permissions and the free space."
        ) from error
