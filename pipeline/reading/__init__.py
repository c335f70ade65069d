"""The one reader of trials."""
