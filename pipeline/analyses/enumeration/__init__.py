"""`clm`: Cate's model of enumeration, and the test for one process or several."""
