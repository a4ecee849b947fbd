"""How each command's result is shown. A command imports its screen when it runs, so that `--help` is quick."""
