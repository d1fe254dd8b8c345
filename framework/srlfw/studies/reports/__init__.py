"""A study's results as tables and charts, and those as HTML, CSV, Markdown and LaTeX."""
