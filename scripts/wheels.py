"""Run the workflow `all` for each language code given: project.yml has no loops."""

import subprocess
import sys

command = [sys.executable, "-m", "spacy", "project", "run", "all", ".", "--vars.lang"]
failed = [lang for lang in sys.argv[1:] if subprocess.run([*command, lang]).returncode]
if failed:
    sys.exit(f"No wheel was made for: {' '.join(failed)}")
