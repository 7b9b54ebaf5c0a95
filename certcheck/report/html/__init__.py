"""A report as one page that needs no network and runs no script, or as part of a notebook."""

from certcheck.report.html.layout import fragment, page

__all__ = ["fragment", "page"]
