"""The exception that ends generating or shrinking when its time or its tries are used up."""


class OutOfBudgetError(Exception):
    """The time or the tries are used up. When shrinking, the best input so far stands."""
