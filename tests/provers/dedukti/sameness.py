"""When two Dedukti entries are the same: up to the names of bound variables."""

from formalist.provers.dedukti.printer import DeduktiExporter
from formalist.provers.dedukti.reader import Reader
from formalist.provers.dedukti.syntax import entries
from formalist.statement.terms import Bind, Var, map_children


def reprinted(text, reader=None):
    [entry] = entries(text.splitlines())
    return DeduktiExporter().write((reader or Reader()).read(entry))


def term_of(text):
    [entry] = entries(text.splitlines())
    return entry.name, nameless(entry.type), entry.body and nameless(entry.body)


def nameless(term, bound=()):
    if isinstance(term, Var):
        return Var(f"#{bound.index(term.name)}") if term.name in bound else term
    if isinstance(term, Bind):
        return Bind(term.binder, "", nameless(term.domain, bound), nameless(term.body, (term.name, *bound)))
    return map_children(term, lambda child: nameless(child, bound))
