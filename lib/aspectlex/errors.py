class UserError(Exception):
    """A fault in the input, the settings or the environment. Its message is all that the user sees."""
