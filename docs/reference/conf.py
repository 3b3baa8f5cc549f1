"""Sphinx settings for the API reference."""

import genewire

project = "genewire"
release = genewire.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
html_theme = "furo"
default_role = "code"
templates_path = ["templates"]
exclude_patterns = ["templates"]

autodoc_default_options = {
    "members": True,
    "inherited-members": "BaseException",
    "member-order": "bysource",
}
autodoc_typehints = "none"  # the docstrings give the types in words
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False  # keeps the main options apart from the others
