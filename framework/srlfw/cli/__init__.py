"""The command line. Each command is a few lines over a public function, and loads only what it uses."""
