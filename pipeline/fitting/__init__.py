"""`fit`: from trials to a saved, summarised posterior."""
