"""Prints the CPU-seconds of the section that fits a stored fit's two tasks apart. Version 0.1.0 runs it too."""

import sys
import tempfile
import time
from pathlib import Path

import numerosity

if numerosity.__version__ == "0.1.0":
    from numerosity.reporting.across_tasks import add_published_analyses
    from numerosity.reporting.page import write_page
else:
    from numerosity.analyses.experiment_3.section import add_published_analyses
    from numerosity.support.page import write_page

problem = numerosity.load(sys.argv[1]).problem
with tempfile.TemporaryDirectory() as folder, write_page(Path(folder), "") as page:
    started = time.process_time()
    add_published_analyses(page, problem)
    print(time.process_time() - started)
