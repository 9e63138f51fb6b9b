"""Bad luck and bad input, as opposed to bugs. Each message is a plain sentence fit to show."""


class QuotetrailError(Exception):
    """Something the user can understand and act on. Anything else that is raised is a bug."""


class InvalidInput(QuotetrailError):
    """An option or a typed value is wrong. Nothing was sent or changed."""


class AlreadyExists(QuotetrailError):
    """A file is in the way, and the user has not agreed to replace it."""
