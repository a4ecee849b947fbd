"""Show how good the results are: for `status`, and at the end of `review --audit`."""

from bootstrap.audit import wording
from bootstrap.audit.quality import Quality
from bootstrap.cli.consoles import err, out


def show_quality(quality: Quality, aside: bool = False) -> None:
    """`aside` keeps it off standard output, which a review keeps for its questions."""
    console = err if aside else out
    if audit := quality.audit:
        console.print()
        console.line_of(f"Audit of run {audit.run}", style="bold")
        said = wording.statements(audit)
        console.listing((s.name, f"{s.value} {s.meaning} ({s.interval}; {s.basis})") for s in said)
        console.listing((("•", caveat) for caveat in wording.caveats(audit)), style="yellow")
    if quality.effect:
        console.print()
        console.print(wording.verdict(quality.effect), soft_wrap=not console.is_terminal)
