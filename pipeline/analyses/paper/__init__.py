"""`reproduce`: the figures and numbers of Cheyette, Wu & Piantadosi (2024), made again."""
