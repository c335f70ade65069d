"""`compare`: which of several fits best predicts trials that it has not seen."""
